package dev.allocpacer.pacing.account;

import dev.allocpacer.snapshot.Allocator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The most sampled stacks of one account. A new stack replaces the rarest when there is no room.
 */
final class SiteSamples {
  private static final int KEPT = 12;
  private static final int SHOWN = 5;

  /** Never waited for, so that no application thread is held up by another's sample. */
  private final AtomicBoolean adding = new AtomicBoolean();

  private final Map<List<String>, Long> counts = new ConcurrentHashMap<>(1);
  private final AtomicLong total = new AtomicLong();

  void add(List<String> frames) {
    if (frames.isEmpty() || !adding.compareAndSet(false, true)) {
      return;
    }
    try {
      total.incrementAndGet();
      Long count = counts.get(frames);
      if (count == null && counts.size() >= KEPT) {
        counts.remove(rarest());
      }
      counts.put(frames, count == null ? 1 : count + 1);
    } finally {
      adding.set(false);
    }
  }

  private List<String> rarest() {
    List<String> rarest = List.of();
    long least = Long.MAX_VALUE;
    for (Map.Entry<List<String>, Long> entry : counts.entrySet()) {
      if (entry.getValue() < least) {
        least = entry.getValue();
        rarest = entry.getKey();
      }
    }
    return rarest;
  }

  List<Allocator.Site> view() {
    List<Allocator.Site> sites = new ArrayList<>();
    counts.forEach(
        (frames, count) ->
            sites.add(new Allocator.Site(frames, count, (double) count / total.get())));
    sites.sort(Comparator.comparingLong(site -> -site.samples()));
    return List.copyOf(sites.subList(0, Math.min(SHOWN, sites.size())));
  }
}
