package dev.allocpacer.leak;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.snapshot.Leak;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds out who leaks, without a heap dump.
 *
 * <p>Nothing happens until {@link LiveTrend} shows a rise. Then probes go into the code, and a few
 * hundred new objects a second get a weak reference, with the route and the line that allocated
 * them. Those that outlive their tasks and the following collections are what the rise is made of.
 * The probes come out again once there are enough of those, or the rise has ended.
 *
 * <p>A young collection may treat a weak reference as strong, and would then keep a whole dead
 * graph alive through one sampled node. So only objects that refer to nothing are sampled: arrays
 * of primitives, which every string has, and boxes and their like. Nearly every leak contains some.
 *
 * <p>One thread calls {@link #look}. Any thread may call {@link #view}.
 */
public final class LeakSearch {
  /** From this share of the heap on, a rise with a known source is called a leak. */
  private static final double LEAK_SHARE = 0.7;

  /**
   * A rise whose source is not known must reach this share, over so many whole collections and so
   * long.
   */
  private static final double UNEXPLAINED_LEAK_SHARE = 0.85;

  private static final int UNEXPLAINED_COLLECTIONS = 4;
  private static final long UNEXPLAINED_MILLIS = 5000;

  /** A rise that lasts this long is called a leak at any height. */
  private static final long LEAK_MILLIS = 3_600_000;

  /** Classes are not changed in a heap that is fuller than this, since that takes room. */
  private static final double MAX_REWRITING_SHARE = 0.9;

  /** Samples that weigh more than this many times the growth are mostly in a bounded cache. */
  private static final double MAX_EXPLAINED = 3;

  /** This many samples give each source's share to within a few percent. */
  private static final int ENOUGH_SAMPLES = 200;

  /** Probes take about this long to go in and give the first samples. */
  private static final long MIN_SAMPLING_MILLIS = 500;

  /** Changing classes costs compiled code, so the next search needs this share more live data. */
  private static final double NEXT_SEARCH_SHARE = 0.1;

  /** A source that makes a soft reference for each such share of the heap fills a soft cache. */
  private static final double SOFT_ENTRY_SHARE = 1 / 64.0;

  private final Probes probes;
  private final Supplier<@Nullable Origin> origins;
  private final long maxHeapBytes;
  private final int collectionsToProve;
  private volatile Leak view = Leak.NONE;

  private @Nullable Samples samples;
  private boolean sampling;
  private boolean softCache;
  private long beganMillis;
  private long sampledMillis;
  private long judgedMillis;
  private long lastSearchedBytes;

  /** Takes what tells the calling thread's work, or null for a thread that is not to be sampled. */
  public LeakSearch(
      Probes probes, Supplier<@Nullable Origin> origins, Collector collector, long maxHeapBytes) {
    this.probes = probes;
    this.origins = origins;
    this.maxHeapBytes = maxHeapBytes;
    collectionsToProve =
        switch (collector) {
          // These clear a witness only in a cycle that would clear an older sample too.
          case ZGC, ZGC_GENERATIONAL, SHENANDOAH -> 0;
          case SERIAL, PARALLEL -> 1;
          // The first marking to end may have begun before the witness was cleared.
          case G1, SHENANDOAH_GENERATIONAL, OTHER -> 2;
        };
  }

  /** Returns the latest findings, which stay when the rise has ended. */
  public Leak view() {
    return view;
  }

  /** Tells whether samples wait for collections of the whole heap, and no source is known yet. */
  public boolean awaitsProof(long nowMillis) {
    return sampling && view.sources().isEmpty() && nowMillis - beganMillis > MIN_SAMPLING_MILLIS;
  }

  /** Tells whether samples are being taken, which should be looked at several times a second. */
  public boolean isSampling() {
    return sampling;
  }

  /**
   * Takes the search one step further.
   *
   * @param rise null if the live data is not rising
   * @param collections how many collections of the whole heap have ended
   */
  public void look(@Nullable Rise rise, long nowMillis, long collections) {
    if (rise == null) {
      end();
      return;
    }
    boolean hasRoom = rise.liveBytes() < MAX_REWRITING_SHARE * maxHeapBytes;
    boolean due =
        rise.liveBytes() >= lastSearchedBytes + NEXT_SEARCH_SHARE * maxHeapBytes
            || nowMillis - sampledMillis > LEAK_MILLIS;
    if (samples == null && hasRoom && due) {
      begin(rise, nowMillis);
      return;
    }
    Samples taken = samples;
    if (taken == null) {
      judge(rise, nowMillis, knownSources(rise));
      return;
    }
    taken.review(collections, collectionsToProve);
    if (sampling) {
      taken.adjustInterval(nowMillis - sampledMillis);
      probes.setInterval(taken.intervalBytes());
      sampledMillis = nowMillis;
    }
    List<Sample> leftBehind = taken.leftBehind(collectionsToProve);
    double grownBytes = rise.bytesPerSecond() * (sampledMillis - beganMillis) / 1e3;
    List<Leak.Source> sources =
        Suspects.of(leftBehind, grownBytes, rise.grownBytes(), MAX_EXPLAINED);
    if (sources.isEmpty() && collectionsToProve > 1) {
      // The second marking may come too late. The first will do if it leaves no room for doubt.
      sources = Suspects.of(taken.leftBehind(1), grownBytes, rise.grownBytes(), 1);
    }
    if (!sources.isEmpty()) {
      softCache = isSoft(taken, sources.get(0).name(), grownBytes);
    }
    judge(rise, nowMillis, sources.isEmpty() ? knownSources(rise) : sources);
    if (sampling && !sources.isEmpty() && leftBehind.size() >= ENOUGH_SAMPLES) {
      sampling = false;
      probes.disconnect();
      if (hasRoom) {
        probes.remove();
      }
    }
  }

  private void begin(Rise rise, long nowMillis) {
    Samples taken = new Samples(origins, probes::isOwn, maxHeapBytes);

    samples = taken;
    sampling = true;
    beganMillis = nowMillis;
    sampledMillis = nowMillis;
    lastSearchedBytes = rise.liveBytes();
    probes.setInterval(taken.intervalBytes());
    probes.insert(taken);
  }

  /** The collector empties a soft cache before the heap runs out, so its growth is no leak. */
  private boolean isSoft(Samples taken, String source, double grownBytes) {
    long references = taken.softReferencesOf(source);
    return references > 2 && references * SOFT_ENTRY_SHARE * maxHeapBytes >= grownBytes;
  }

  /** Returns what was found earlier in the same rise, which may have paused meanwhile. */
  private List<Leak.Source> knownSources(Rise rise) {
    return rise.sinceMillis() < judgedMillis ? view.sources() : List.of();
  }

  private void judge(Rise rise, long nowMillis, List<Leak.Source> sources) {
    judgedMillis = nowMillis;
    if (softCache) {
      view = Leak.NONE;
      return;
    }
    long risingMillis = nowMillis - rise.sinceMillis();
    double share = sources.isEmpty() ? UNEXPLAINED_LEAK_SHARE : LEAK_SHARE;
    boolean leak = rise.liveBytes() >= share * maxHeapBytes || risingMillis > LEAK_MILLIS;
    if (sources.isEmpty()
        && (!leak
            || rise.collections() < UNEXPLAINED_COLLECTIONS
            || risingMillis < UNEXPLAINED_MILLIS)) {
      stopGrowing();
      return;
    }
    double millisUntilFull = (maxHeapBytes - rise.liveBytes()) / rise.bytesPerSecond() * 1e3;
    view =
        new Leak(
            leak,
            rise.sinceMillis(),
            rise.liveBytes(),
            rise.grownBytes(),
            rise.bytesPerSecond(),
            leak ? Double.valueOf(millisUntilFull) : null,
            sources);
  }

  private void stopGrowing() {
    Leak last = view;
    if (last.growing()) {
      view =
          new Leak(
              false,
              last.sinceMillis(),
              last.liveBytes(),
              last.grownBytes(),
              last.bytesPerSecond(),
              null,
              last.sources());
    }
  }

  private void end() {
    stopGrowing();
    Samples taken = samples;
    if (taken != null) {
      sampling = false;
      samples = null;
      probes.disconnect();
      taken.clear();
      probes.remove();
    }
  }
}
