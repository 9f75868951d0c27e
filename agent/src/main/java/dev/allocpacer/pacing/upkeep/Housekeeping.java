package dev.allocpacer.pacing.upkeep;

import dev.allocpacer.pacing.history.Journal;
import dev.allocpacer.threads.JvmThreads;
import java.util.function.LongSupplier;

/** The recurring work that allocates or writes to stderr, and so has no place in the controller. */
public final class Housekeeping {
  private static final long SECOND = 1_000_000_000;

  /** With thousands of threads, the census is spaced out to take a thousandth of the time. */
  private static final int CENSUS_COST_FACTOR = 1000;

  private static final long MAX_CENSUS_NANOS = 10 * SECOND;

  /** Censuses without a tick between them. Counting these, a pause of the JVM counts only once. */
  private static final int HUNG_CENSUSES = 10;

  private final Census census;
  private final Journal journal;
  private final LongSupplier ticks;
  private long censusDueNanos = System.nanoTime();
  private long ticksSeen;
  private int censusesWithoutTick;

  public Housekeeping(Census census, Journal journal, LongSupplier ticks) {
    this.census = census;
    this.journal = journal;
    this.ticks = ticks;
  }

  /** Does what is due, and returns how long to sleep. */
  public long step() {
    journal.drain();
    long startNanos = System.nanoTime();
    if (startNanos - censusDueNanos >= 0) {
      long cpuNanos = JvmThreads.cpuNanos();
      census.take();
      long spacing = (JvmThreads.cpuNanos() - cpuNanos) * CENSUS_COST_FACTOR;
      censusDueNanos = startNanos + Math.max(SECOND, Math.min(MAX_CENSUS_NANOS, spacing));
      censusesWithoutTick = ticks.getAsLong() == ticksSeen ? censusesWithoutTick + 1 : 0;
      ticksSeen = ticks.getAsLong();
    }
    return Math.min(SECOND, censusDueNanos - startNanos);
  }

  public boolean controllerHangs() {
    return censusesWithoutTick >= HUNG_CENSUSES;
  }
}
