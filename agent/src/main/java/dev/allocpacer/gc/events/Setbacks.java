package dev.allocpacer.gc.events;

import dev.allocpacer.snapshot.Trouble;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** Counts setbacks from any thread, and passes each on. */
final class Setbacks {
  private final AtomicLongArray counts = new AtomicLongArray(Setback.values().length);

  /** Metrics read a count that falls as a restart, so only the final one may be below these. */
  private final long[] told = new long[Setback.values().length];

  private final Set<Setback> possible;
  private final Runnable onTrouble;
  private volatile boolean closed;

  Setbacks(Set<Setback> possible, Runnable onTrouble) {
    this.possible = possible;
    this.onTrouble = onTrouble;
  }

  void add(Setback setback) {
    counts.incrementAndGet(setback.ordinal());
    passOn(setback);
  }

  void passOn(Setback setback) {
    // Stalls come by the thousand, and the cycle that they cause is passed on.
    if (setback != Setback.STALL) {
      onTrouble.run();
    }
  }

  /** Takes setbacks that are known only from a bean's count, too late to pass on. */
  void addMissed(Setback setback, long count) {
    counts.addAndGet(setback.ordinal(), count);
  }

  /** Corrects {@link #addMissed} for a collection that proved to be no setback. */
  void takeBack(Setback setback) {
    counts.decrementAndGet(setback.ordinal());
  }

  void close() {
    closed = true;
  }

  synchronized Trouble trouble(boolean detailed, @Nullable Long outOfMemoryErrors) {
    return new Trouble(
        count(Setback.STALL, detailed),
        count(Setback.STALLED_CYCLE, detailed),
        count(Setback.DEGENERATED, detailed),
        count(Setback.FULL, detailed),
        count(Setback.EVACUATION_FAILURE, detailed),
        outOfMemoryErrors);
  }

  private @Nullable Long count(Setback setback, boolean detailed) {
    boolean known = possible.contains(setback) && (detailed || !setback.needsDetail());
    if (!known) {
      return null;
    }
    int index = setback.ordinal();
    long count = counts.get(index);
    told[index] = closed ? count : Math.max(told[index], count);
    return told[index];
  }
}
