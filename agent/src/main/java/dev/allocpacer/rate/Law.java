package dev.allocpacer.rate;

/**
 * Lets heavy allocators have all the free memory but a headroom, so that they wait for the
 * collector and nobody else has to: {@code rate = max(floor, (free - headroom) / spendSeconds)}.
 */
final class Law {
  /** They may always take this share of the headroom while the collector frees nothing. */
  private static final double FLOOR_SHARE = 0.1;

  /** Of that, this share is left however little is free. */
  private static final double MIN_OF_FLOOR = 0.2;

  /**
   * A crowd that is let go all at once takes the processors from the collector and from light
   * threads. So spending is spread over this long for each further waiter of each processor.
   */
  private static final double SECONDS_PER_WAITER = 0.0125;

  private static final double MAX_CROWD_SECONDS = 0.1;

  /** What may be saved up covers a late tick, or a waiter's sleep. */
  private static final double BURST_SECONDS = 0.02;

  private Law() {}

  /** Bounds the allowance, to no less than {@code minRate}. */
  static void apply(Room room, Demand demand, double minRate, Reason why, Allowance allowance) {
    double spare = Math.max(0, room.spareBytes());
    double crowdSeconds =
        Math.min(MAX_CROWD_SECONDS, (demand.waiters / demand.processors - 1) * SECONDS_PER_WAITER);
    double rate = spare / Math.max(room.spendSeconds, crowdSeconds);
    double burst = Math.max(Math.min(spare, rate * BURST_SECONDS), minRate * BURST_SECONDS);
    allowance.bound(why, rate, burst + demand.largestBytes, Math.max(minRate, floor(room, demand)));
  }

  /**
   * The floor is there to start the collector, and to let a task that holds much end. Otherwise a
   * collector that is at work needs what is left more.
   */
  private static double floor(Room room, Demand demand) {
    double left =
        room.collectorIdles || demand.tasksHoldMuch
            ? 1
            : Math.min(1, room.freeBytes / room.headroomBytes);
    return Math.max(MIN_OF_FLOOR, left * left) * FLOOR_SHARE * room.headroomBytes / room.drySeconds;
  }
}
