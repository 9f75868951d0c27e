package dev.allocpacer.metrics;

import dev.allocpacer.snapshot.Snapshot;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives the same snapshot to questions that come together, as a JMX client's attributes do. */
final class RecentSnapshot implements Supplier<Snapshot> {
  static final long MAX_AGE_NANOS = 500_000_000;

  private final Supplier<Snapshot> fresh;
  private final LongSupplier nanoClock;
  private @Nullable Snapshot last;
  private long takenNanos;

  RecentSnapshot(Supplier<Snapshot> fresh, LongSupplier nanoClock) {
    this.fresh = fresh;
    this.nanoClock = nanoClock;
  }

  @Override
  public synchronized Snapshot get() {
    if (last == null || nanoClock.getAsLong() - takenNanos > MAX_AGE_NANOS) {
      last = fresh.get();
      takenNanos = nanoClock.getAsLong();
    }
    return last;
  }

  /** Whoever has changed an option must see the change. */
  synchronized void forget() {
    last = null;
  }
}
