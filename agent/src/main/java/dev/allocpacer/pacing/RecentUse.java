package dev.allocpacer.pacing;

/**
 * How much direct memory a group has reserved in the present round, and among how many members. A
 * round is one budget's worth of reservations. Updates may race, and the figures are then a little
 * low, which does no harm.
 */
final class RecentUse {
  /** One member's part. */
  static final class Member {
    private long round = -1;
    private long bytes;
  }

  /** This group's part of the group above it. */
  final Member asMember = new Member();

  private long round = -1;
  private long bytes;
  private int members;

  /** Adds a reservation, and tells whether the member has at least half of an equal part. */
  boolean add(Member member, long added, long currentRound) {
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

  private static long carried(long bytes, long from, long to) {
    return bytes >> Math.min(Long.SIZE - 1, Math.max(0, to - from));
  }
}
