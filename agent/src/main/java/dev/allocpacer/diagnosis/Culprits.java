package dev.allocpacer.diagnosis;

import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Route;
import dev.allocpacer.snapshot.Snapshot;
import org.jspecify.annotations.Nullable;

/** Finds who is behind a cause. The remainder, {@code (other)}, is nobody, and is never named. */
final class Culprits {
  private static final String REMAINDER = "(other)";

  private Culprits() {}

  /** Returns whose tasks hold the most. */
  static @Nullable String holder(Snapshot snapshot) {
    String owner = snapshot.taskMemory().largestOwner();
    Route most = null;
    for (Route route : snapshot.routes()) {
      if (route.name().equals(owner)) {
        return named(owner);
      }
      most = route.heldBytes() > (most == null ? 0 : most.heldBytes()) ? route : most;
    }
    boolean comparable =
        most != null && 2 * most.heldBytes() >= snapshot.taskMemory().largestBytes();
    return named(most != null && comparable ? most.name() : owner);
  }

  /**
   * Returns who allocated the most during the shortage: a route if it has half as much as any pool
   * or scope. Bytes alone include those of the start-up, and waits alone those who only stood in
   * the queue.
   */
  static @Nullable String allocator(Snapshot snapshot) {
    boolean byWaits = false;
    for (Allocator each : snapshot.allocators()) {
      byWaits |= millisOf(each) > 0;
    }
    // A limit makes its threads wait whatever the heap does.
    byWaits &= new Symptoms(snapshot).waitedMillis("limit") == 0;
    Allocator most = heaviest(snapshot, byWaits);
    if (most == null) {
      return null;
    }
    String name = most.name();
    double largestShare = 0;
    for (Route route : snapshot.routes()) {
      double share =
          byWaits && most.waitedMillis() > 0
              ? route.waitedMillis() / most.waitedMillis()
              : (double) route.allocatedBytes() / most.allocatedBytes();
      if (share >= 0.5 && share > largestShare) {
        largestShare = share;
        name = route.name();
      }
    }
    return named(name);
  }

  private static @Nullable Allocator heaviest(Snapshot snapshot, boolean byWaits) {
    Allocator most = null;
    double mostWeight = -1;
    for (Allocator each : snapshot.allocators()) {
      double weight = each.allocatedBytes() * (byWaits ? millisOf(each) : 1);
      if (weight > mostWeight) {
        most = each;
        mostWeight = weight;
      }
    }
    return most;
  }

  private static double millisOf(Allocator allocator) {
    return allocator.waitedMillis() + allocator.wouldWaitMillis();
  }

  static @Nullable String directUser(Snapshot snapshot) {
    Allocator most = null;
    for (Allocator each : snapshot.allocators()) {
      most = each.directBytes() > (most == null ? 0 : most.directBytes()) ? each : most;
    }
    return most == null ? null : named(most.name());
  }

  static @Nullable String named(@Nullable String name) {
    return REMAINDER.equals(name) ? null : name;
  }
}
