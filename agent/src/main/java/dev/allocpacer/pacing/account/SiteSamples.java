package dev.allocpacer.pacing.account;

import dev.allocpacer.snapshot.Allocator;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The most sampled stacks of one account. A new stack replaces the rarest when there is no room.
 */
final class SiteSamples {
  private static final int KEPT = 12;
  private static final int SHOWN = 5;

  /** Never waited for, so that no application thread is held up by another's sample. */
  private final AtomicBoolean adding = new AtomicBoolean();

  private final Map<List<String>, Tally> tallies = new ConcurrentHashMap<>(1);
  private final AtomicLong total = new AtomicLong();

  private record Tally(long count, @Nullable String ownFrame) {}

  void add(List<String> frames, @Nullable String ownFrame) {
    if (frames.isEmpty() || !adding.compareAndSet(false, true)) {
      return;
    }
    try {
      total.incrementAndGet();
      Tally before = tallies.get(frames);
      if (before == null && tallies.size() >= KEPT) {
        tallies.remove(rarest());
      }
      tallies.put(frames, new Tally(before == null ? 1 : before.count + 1, ownFrame));
    } finally {
      adding.set(false);
    }
  }

  private List<String> rarest() {
    List<String> rarest = List.of();
    long least = Long.MAX_VALUE;
    for (Map.Entry<List<String>, Tally> entry : tallies.entrySet()) {
      if (entry.getValue().count < least) {
        least = entry.getValue().count;
        rarest = entry.getKey();
      }
    }
    return rarest;
  }

  List<Allocator.Site> view() {
    List<Allocator.Site> sites = new ArrayList<>();
    tallies.forEach(
        (frames, tally) ->
            sites.add(
                new Allocator.Site(
                    frames, tally.count, (double) tally.count / total.get(), tally.ownFrame)));
    sites.sort(Comparator.comparingLong(site -> -site.samples()));
    return List.copyOf(sites.subList(0, Math.min(SHOWN, sites.size())));
  }
}
