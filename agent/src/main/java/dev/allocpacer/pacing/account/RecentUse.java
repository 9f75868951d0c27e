package dev.allocpacer.pacing.account;

/**
 * How much direct memory a group has reserved of late, and among how many members. Time is counted
 * in rounds of a quarter of the maximum. Updates may race, and the figures are then a little low.
 */
public final class RecentUse {
  /** The figures span several cleanings, or a light user would look heavy while the others wait. */
  private static final double KEPT_PER_ROUND = 0.875;

  /** One member's part. */
  public static final class Member {
    private long round = -1;
    private long bytes;
  }

  /** This group's part of the group above it. */
  private final Member asMember = new Member();

  private long round = -1;
  private long bytes;
  private int members;

  public Member asMember() {
    return asMember;
  }

  /** Adds a reservation, and tells whether the member has at least half of an equal part. */
  public boolean add(Member member, long added, long currentRound) {
    if (round != currentRound) {
      bytes = carried(bytes, round, currentRound);
      members = 0;
      round = currentRound;
    }
    if (member.round != currentRound) {
      member.bytes = carried(member.bytes, member.round, currentRound);
      member.round = currentRound;
      members++;
    }
    member.bytes += added;
    bytes += added;
    // Early in a round the others may not have shown yet, so at least two are assumed.
    return member.bytes * 2 * Math.max(2, members) >= bytes;
  }

  public long bytes() {
    return bytes;
  }

  private static long carried(long bytes, long from, long to) {
    return from < 0 ? 0 : (long) (bytes * Math.pow(KEPT_PER_ROUND, Math.max(0, to - from)));
  }
}
