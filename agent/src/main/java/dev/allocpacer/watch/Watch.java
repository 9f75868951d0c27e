package dev.allocpacer.watch;

import dev.allocpacer.diagnosis.Symptoms;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.PlatformBeans;
import dev.allocpacer.gc.VmFlags;
import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.leak.JvmProbes;
import dev.allocpacer.leak.LeakSearch;
import dev.allocpacer.leak.LiveTrend;
import dev.allocpacer.leak.Rise;
import dev.allocpacer.log.Log;
import dev.allocpacer.pacing.Evidence;
import dev.allocpacer.snapshot.Jvm;
import dev.allocpacer.snapshot.Leak;
import dev.allocpacer.snapshot.NativeMemory;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.threads.Loop;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.lang.management.MemoryUsage;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Looks once a second for growing memory and for waits, and more often while a leak may show. */
public final class Watch {
  private static final long CALM_NANOS = 1_000_000_000;
  private static final long ALERT_NANOS = 100_000_000;

  /** Without collections of our own, a leak that leaves less time than this is named too late. */
  private static final double URGENT_SECONDS = 60;

  private static final Runtime HEAP = Runtime.getRuntime();

  private final Loop loop = new Loop("watch");
  private final NativeTrend nativeTrend = new NativeTrend();
  private final boolean preTouched = VmFlags.isOn("AlwaysPreTouch", false);
  private final Evidence evidence;
  private final Supplier<JvmProbes> newProbes;
  private final Collector collector;
  private final Supplier<Snapshot> snapshots;
  private final Runnable onNews;
  private final Log log;
  private volatile @Nullable LeakSearch search;
  private volatile boolean stopped;

  /** Guarded by this. Null until the live data has risen. */
  private @Nullable JvmProbes probes;

  // The watching thread's. It makes them itself, so that they do not delay the start of pacing.
  private @Nullable Warnings warnings;
  private @Nullable StartUp startUp;
  private @Nullable List<MemoryPoolMXBean> pools;
  private @Nullable Jvm jvm;
  private long calmDueMillis;
  private long hurryDueMillis;

  /** Takes what to run while there are findings that the state file should have. */
  public Watch(
      Evidence evidence,
      Supplier<JvmProbes> newProbes,
      Collector collector,
      Supplier<Snapshot> snapshots,
      Runnable onNews,
      Log log) {
    this.evidence = evidence;
    this.newProbes = newProbes;
    this.collector = collector;
    this.snapshots = snapshots;
    this.onNews = onNews;
    this.log = log;
  }

  /** Call it once snapshots can be taken. */
  public void start() {
    loop.start(this::look, this::failed);
  }

  /** Ends the thread without waiting for it. The findings stay readable. */
  public void stop() {
    stopped = true;
    loop.stop();
  }

  /** Stops, and takes any probes out of the code. Waits for as long as the heap is full. */
  public synchronized void removeProbes() {
    stop();
    while (probes != null) {
      try {
        probes.close();
        probes = null;
      } catch (OutOfMemoryError full) {
        FreeMemory.pause(ALERT_NANOS);
      }
    }
  }

  private synchronized void failed(Throwable fault) {
    if (probes != null) {
      probes.remove();
    }
    log.warn("no longer watching for leaks, and pacing goes on: " + fault);
  }

  public Leak leak() {
    LeakSearch running = search;
    return running == null ? Leak.NONE : running.view();
  }

  /** Takes a fresh reading first, since native memory can grow by much within a second. */
  public NativeMemory nativeMemory(long uptimeMillis) {
    readNativeMemory(uptimeMillis);
    return nativeTrend.view();
  }

  /** Returns null where the operating system does not tell. */
  public static @Nullable Long residentBytes() {
    ResidentMemory resident = ResidentMemory.ofThisProcess();
    return resident == null ? null : Long.valueOf(resident.totalBytes(HEAP.totalMemory()));
  }

  private long look() {
    // A look allocates, and each allocation that fails costs full collections.
    FreeMemory free = FreeMemory.ofThisJvm();
    if (free.isHeapExhausted() || !free.mayTry()) {
      return ALERT_NANOS;
    }
    long nowMillis = ManagementFactory.getRuntimeMXBean().getUptime();
    Warnings lines = warnings != null ? warnings : new Warnings(log, snapshots);
    warnings = lines;
    if (nowMillis >= calmDueMillis) {
      calmDueMillis = nowMillis + CALM_NANOS / 1_000_000;
      lines.onWaits(evidence.waits(), nowMillis);
      lookAtNativeMemory(lines, nowMillis);
    }
    boolean alert = lookForLeak(nowMillis);
    if (leak().growing()) {
      onNews.run();
      lines.onLeak(leak(), nowMillis);
    }
    return alert ? ALERT_NANOS : CALM_NANOS;
  }

  /** Returns whether the next look should come soon. */
  private synchronized boolean lookForLeak(long nowMillis) {
    if (stopped) {
      return false;
    }
    startUp = startUp != null ? startUp : new StartUp(HEAP.maxMemory());
    LiveTrend trend = evidence.liveTrend();
    Rise rise = trend.rise(nowMillis, startUp.endMillis(nowMillis), HEAP.maxMemory());
    LeakSearch running = search;
    // A concurrent collector that is behind leaves ever more garbage, and a search would stall it.
    boolean calm = !collector.isConcurrent() || !trend.isCollectorBehind(nowMillis);
    if (running == null && rise != null && calm && FreeMemory.ofThisJvm().hasRoom()) {
      log.info("live data is rising, so new objects are sampled for a while");
      probes = probes != null ? probes : newProbes.get();
      running = new LeakSearch(probes, evidence::origin, collector, HEAP.maxMemory());
      search = running;
    }
    if (running != null) {
      running.look(rise, nowMillis, trend.collections());
      if (rise != null && calm && running.awaitsProof(nowMillis)) {
        hurryProof(rise, nowMillis);
      }
    }
    return (running != null && running.isSampling()) || trend.isMoving(nowMillis);
  }

  /**
   * Generational ZGC clears a weak reference only once it has grown old, which may take longer than
   * the heap lasts. A requested cycle makes everything old, and pauses no longer than any other.
   */
  private void hurryProof(Rise rise, long nowMillis) {
    double secondsLeft = (HEAP.maxMemory() - rise.liveBytes()) / rise.bytesPerSecond();
    if (collector == Collector.ZGC_GENERATIONAL
        && secondsLeft < URGENT_SECONDS
        && nowMillis >= hurryDueMillis) {
      hurryDueMillis = nowMillis + (long) (1e3 * Math.max(1, secondsLeft / 8));
      evidence.askForCollection();
    }
  }

  private void lookAtNativeMemory(Warnings lines, long nowMillis) {
    NativeMemory memory = nativeMemory(nowMillis);
    if (!memory.growing() || !Symptoms.isNotable(memory, HEAP.maxMemory())) {
      return;
    }
    onNews.run();
    if (jvm == null || jvm.memoryLimitBytes() == null) {
      jvm = snapshots.get().jvm();
    }
    if (Symptoms.isNearItsLimit(jvm.withResident(residentBytes()))) {
      lines.onNativeMemoryNearLimit(nowMillis);
    }
  }

  private void readNativeMemory(long nowMillis) {
    ResidentMemory resident = ResidentMemory.ofThisProcess();
    if (resident == null) {
      return;
    }
    long knownBytes = evidence.directBytes();
    long touchedHeapBytes = 0;
    List<MemoryPoolMXBean> known = pools != null ? pools : PlatformBeans.pools();
    pools = known;
    for (MemoryPoolMXBean pool : known) {
      MemoryUsage peak = pool.getPeakUsage();
      if (pool.getType() == MemoryType.HEAP) {
        touchedHeapBytes += peak.getUsed();
      } else {
        knownBytes += peak.getCommitted();
      }
    }
    nativeTrend.add(
        nowMillis, resident.anonymousBytes(), knownBytes + anonymousHeapBytes(touchedHeapBytes));
  }

  /** Takes the sum of the pools' peaks. Heap that was never used is committed, but not resident. */
  private long anonymousHeapBytes(long touchedBytes) {
    return switch (collector) {
      case ZGC, ZGC_GENERATIONAL -> 0;
      // It moves through all of its regions, however few are in use at once.
      case SHENANDOAH, SHENANDOAH_GENERATIONAL -> HEAP.totalMemory();
      default -> preTouched ? HEAP.totalMemory() : Math.min(touchedBytes, HEAP.totalMemory());
    };
  }
}
