package dev.allocpacer.diagnosis;

import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.LargeTask;
import dev.allocpacer.snapshot.Leak;
import dev.allocpacer.snapshot.Route;
import dev.allocpacer.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds who is behind a cause. The remainder, {@code (other)}, is nobody, and is never named. */
public final class Culprits {
  private static final String REMAINDER = "(other)";

  private Culprits() {}

  /** Returns whose tasks hold the most. */
  public static @Nullable String holder(Snapshot snapshot) {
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

  /** Returns the heaviest pool or scope, or a route that has at least half as many bytes. */
  public static @Nullable String allocator(Snapshot snapshot) {
    return routeOr(heaviest(snapshot.allocators()), snapshot);
  }

  /** Returns the same among those that have waited, or would have. */
  public static @Nullable String slowed(Snapshot snapshot) {
    List<Allocator> waiters = new ArrayList<>(snapshot.allocators());
    waiters.removeIf(each -> each.waitedMillis() + each.wouldWaitMillis() == 0);
    return routeOr(heaviest(waiters), snapshot);
  }

  private static @Nullable String routeOr(@Nullable Allocator most, Snapshot snapshot) {
    if (most == null) {
      return null;
    }
    String name = most.name();
    long mostBytes = most.allocatedBytes() / 2;
    for (Route route : snapshot.routes()) {
      if (route.allocatedBytes() >= mostBytes) {
        mostBytes = route.allocatedBytes();
        name = route.name();
      }
    }
    return named(name);
  }

  /**
   * Total bytes include the start-up and all calm times. Stacks are sampled only in large tasks and
   * under pressure, so the bytes are weighted by those samples where there are any.
   */
  private static @Nullable Allocator heaviest(List<Allocator> allocators) {
    Allocator most = null;
    double mostWeight = -1;
    for (Allocator each : allocators) {
      double samples = 1;
      for (Allocator.Site site : each.sites()) {
        samples = Math.max(samples, site.samples() / site.share());
      }
      double weight = each.allocatedBytes() * samples;
      if (weight > mostWeight) {
        most = each;
        mostWeight = weight;
      }
    }
    return most;
  }

  /**
   * Returns who leaks by the samples, or else who allocated most while the data grew, and so was
   * held.
   */
  static @Nullable String producer(Snapshot snapshot) {
    Allocator most = null;
    for (Allocator each : snapshot.allocators()) {
      most = each.waitedMillis() > (most == null ? 0 : most.waitedMillis()) ? each : most;
    }
    return most == null || !snapshot.leak().sources().isEmpty()
        ? leaker(snapshot)
        : named(most.name());
  }

  /** Returns who leaks by the samples, or else the only one who has allocated enough to. */
  public static @Nullable String leaker(Snapshot snapshot) {
    Leak leak = snapshot.leak();
    if (!leak.sources().isEmpty()) {
      return named(leak.sources().get(0).name());
    }
    return leak.grownBytes() == 0 ? null : soleAllocator(snapshot, leak.grownBytes() / 2);
  }

  /**
   * Returns the one route, or else pool or scope, that has allocated so much, if there is just one.
   */
  static @Nullable String soleAllocator(Snapshot snapshot, long bytes) {
    List<String> pools = new ArrayList<>();
    for (Allocator each : snapshot.allocators()) {
      // The main thread's bytes are mostly those of the start-up.
      if (!each.name().equals("main") && each.allocatedBytes() >= bytes) {
        pools.add(each.name());
      }
    }
    List<String> routes = new ArrayList<>();
    for (Route route : snapshot.routes()) {
      if (route.allocatedBytes() >= bytes) {
        routes.add(route.name());
      }
    }
    if (pools.size() != 1 || routes.size() > 1) {
      return null;
    }
    return named(routes.isEmpty() ? pools.get(0) : routes.get(0));
  }

  /** Returns the application's own frame in which a route, scope or pool allocates the most. */
  public static @Nullable String site(Snapshot snapshot, @Nullable String name) {
    for (Allocator each : snapshot.allocators()) {
      if (each.name().equals(name) && !each.sites().isEmpty()) {
        return busiestFrame(each);
      }
    }
    for (LargeTask task : snapshot.largestTasks()) {
      if (task.name().equals(name) && task.site() != null) {
        return task.site();
      }
    }
    return null;
  }

  private static @Nullable String busiestFrame(Allocator allocator) {
    Map<String, Double> shares = new HashMap<>();
    String busiest = null;
    double mostShare = 0;
    for (Allocator.Site site : allocator.sites()) {
      String frame = site.ownFrame() != null ? site.ownFrame() : firstOutsideJdk(site.frames());
      if (frame != null) {
        double share = shares.getOrDefault(frame, 0.0) + site.share();
        shares.put(frame, share);
        busiest = share > mostShare ? frame : busiest;
        mostShare = Math.max(mostShare, share);
      }
    }
    return busiest;
  }

  private static @Nullable String firstOutsideJdk(List<String> frames) {
    for (String frame : frames) {
      if (!frame.matches("(?s)(java|javax|jdk|sun)\\..*")) {
        return frame;
      }
    }
    return null;
  }

  public static @Nullable String directUser(Snapshot snapshot) {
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
