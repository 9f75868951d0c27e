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

  /** Returns who has allocated the most: a route if it has half as much as any pool or scope. */
  static @Nullable String allocator(Snapshot snapshot) {
    Allocator most = null;
    for (Allocator each : snapshot.allocators()) {
      most = most == null || each.allocatedBytes() > most.allocatedBytes() ? each : most;
    }
    if (most == null) {
      return null;
    }
    for (Route route : snapshot.routes()) {
      if (2 * route.allocatedBytes() >= most.allocatedBytes()) {
        return named(route.name());
      }
    }
    return named(most.name());
  }

  static @Nullable String directUser(Snapshot snapshot) {
    Allocator most = null;
    for (Allocator each : snapshot.allocators()) {
      most = each.directBytes() > (most == null ? 0 : most.directBytes()) ? each : most;
    }
    return most == null ? null : named(most.name());
  }

  private static @Nullable String named(@Nullable String name) {
    return REMAINDER.equals(name) ? null : name;
  }
}
