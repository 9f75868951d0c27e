package dev.allocpacer.leak;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ObjLongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The samples of one search, bounded in number and in the bytes that they may keep from a young
 * collection. The application's threads add to it without a lock, and one thread does the rest.
 */
final class Samples implements ObjLongConsumer<Object> {
  /** Each reads a stack, so this many take a few hundredths of one core. */
  private static final int PER_SECOND = 300;

  private static final long MIN_INTERVAL_BYTES = 8 << 10;

  /** At most this many are taken between two looks, however wrong the interval is. */
  private static final int MAX_NEW = 256;

  private static final int MAX_KEPT = 2048;
  private static final int MAX_SOFT_OWNERS = 256;

  /** Samples that may be dead take at most this share of the heap, and one owner's half of it. */
  private static final double UNPROVEN_SHARE = 1 / 32.0;

  private final Supplier<@Nullable Origin> origins;
  private final Predicate<String> isOwn;
  private final long maxUnprovenBytes;
  private final Queue<Sample> fresh = new ConcurrentLinkedQueue<>();
  private final AtomicInteger offered = new AtomicInteger();
  private final Map<String, AtomicLong> softReferences = new ConcurrentHashMap<>();
  private volatile long intervalBytes;

  private final List<Sample> kept = new ArrayList<>();

  /** By owner, the weight of refused samples, which the owner's next sample takes over. */
  private final Map<String, Long> refusedBytes = new HashMap<>();

  /** Takes what tells the calling thread's work, or null for a thread that is not to be sampled. */
  Samples(Supplier<@Nullable Origin> origins, Predicate<String> isOwn, long maxHeapBytes) {
    this.origins = origins;
    this.isOwn = isOwn;
    maxUnprovenBytes = (long) (UNPROVEN_SHARE * maxHeapBytes);
    intervalBytes = Math.max(MIN_INTERVAL_BYTES, maxHeapBytes / MAX_KEPT);
  }

  @Override
  public void accept(Object object, long bytes) {
    boolean soft = bytes == 0;
    boolean wanted =
        soft || (2 * bytes <= maxUnprovenBytes && offered.incrementAndGet() <= MAX_NEW);
    Origin origin = wanted ? origins.get() : null;
    if (origin == null) {
      return;
    }
    if (!soft) {
      String site = AllocatingFrame.describe(isOwn);
      fresh.add(new Sample(object, origin, site, bytes, Math.max(bytes, intervalBytes)));
      return;
    }
    AtomicLong count = softReferences.get(origin.name());
    if (count != null) {
      count.incrementAndGet();
    } else if (softReferences.size() < MAX_SOFT_OWNERS) {
      softReferences.putIfAbsent(origin.name(), new AtomicLong(1));
    }
  }

  long intervalBytes() {
    return intervalBytes;
  }

  /** Steers towards the wanted number of samples a second, given the time since the last call. */
  void adjustInterval(long millis) {
    double excess = offered.getAndSet(0) * 1e3 / (PER_SECOND * Math.max(1.0, (double) millis));
    intervalBytes = Math.max(MIN_INTERVAL_BYTES, (long) (intervalBytes * Math.max(0.5, excess)));
  }

  /** Forgets the dead, advances the proof of the others, and takes in the new ones. */
  void review(long collections, int needed) {
    kept.removeIf(Sample::isDead);
    takeNew(needed);
    WeakReference<Object> witness = new WeakReference<>(new Object());
    for (Sample sample : kept) {
      sample.review(witness, collections);
    }
    if (kept.size() > MAX_KEPT) {
      thin();
    }
  }

  private void takeNew(int needed) {
    Map<String, Long> unproven = new HashMap<>();
    long allBytes = 0;
    for (Sample sample : kept) {
      long bytes = sample.hasSurvived(needed) ? 0 : sample.sizeBytes();
      unproven.merge(sample.owner(), bytes, Long::sum);
      allBytes += bytes;
    }
    for (Sample sample = fresh.poll(); sample != null; sample = fresh.poll()) {
      String owner = sample.owner();
      long ownerBytes = unproven.getOrDefault(owner, 0L) + sample.sizeBytes();
      if (sample.isDead()) {
        continue;
      }
      if (2 * ownerBytes > maxUnprovenBytes || allBytes + sample.sizeBytes() > maxUnprovenBytes) {
        refusedBytes.merge(owner, sample.weightBytes(), Long::sum);
        sample.clear();
      } else {
        sample.addWeight(refusedBytes.getOrDefault(owner, 0L));
        refusedBytes.remove(owner);

        kept.add(sample);
        unproven.put(owner, ownerBytes);
        allBytes += sample.sizeBytes();
      }
    }
  }

  /** Drops every other sample, and doubles the weight of the rest. */
  private void thin() {
    for (int i = 0; i < kept.size(); i++) {
      if (i % 2 == 0) {
        kept.get(i).addWeight(kept.get(i).weightBytes());
      } else {
        kept.get(i).clear();
      }
    }
    kept.removeIf(Sample::isDead);
  }

  /** Returns the samples that have outlived their tasks by so many whole collections. */
  List<Sample> leftBehind(int collections) {
    List<Sample> proven = new ArrayList<>(kept);
    proven.removeIf(sample -> !sample.hasSurvived(collections) || sample.isDead());
    return proven;
  }

  long softReferencesOf(String owner) {
    AtomicLong count = softReferences.get(owner);
    return count == null ? 0 : count.get();
  }

  /** Lets go of every object at once. A dead reference that is old would still hold its own. */
  void clear() {
    kept.addAll(fresh);
    fresh.clear();
    kept.forEach(Sample::clear);
    kept.clear();
  }
}
