package dev.allocpacer.watch;

import dev.allocpacer.diagnosis.Symptoms;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.PlatformBeans;
import dev.allocpacer.leak.LeakSearch;
import dev.allocpacer.leak.LiveTrend;
import dev.allocpacer.leak.Probes;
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
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Looks once a second for growing memory and for waits, and more often while a leak may show. */
public final class Watch {
  private static final long CALM_NANOS = 1_000_000_000;
  private static final long ALERT_NANOS = 100_000_000;

  /** A look allocates, and must not be what takes the last of the heap. */
  private static final long MIN_FREE_BYTES = 1 << 20;

  private static final Runtime HEAP = Runtime.getRuntime();

  private final Loop loop = new Loop("watch");
  private final NativeTrend nativeTrend = new NativeTrend();
  private final Evidence evidence;
  private final Supplier<Probes> probes;
  private final Collector collector;
  private final Supplier<Snapshot> snapshots;
  private final Runnable onNews;
  private final Log log;
  private volatile @Nullable LeakSearch search;
  private volatile boolean stopped;

  // The watching thread's. It makes them itself, so that they do not delay the start of pacing.
  private @Nullable Warnings warnings;
  private @Nullable StartUp startUp;
  private @Nullable List<MemoryPoolMXBean> pools;
  private @Nullable Jvm jvm;
  private long calmDueMillis;

  /** Takes what to run while there are findings that the state file should have. */
  public Watch(
      Evidence evidence,
      Supplier<Probes> probes,
      Collector collector,
      Supplier<Snapshot> snapshots,
      Runnable onNews,
      Log log) {
    this.evidence = evidence;
    this.probes = probes;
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
  public void removeProbes() {
    stop();
    closeSearch();
  }

  private synchronized void closeSearch() {
    LeakSearch running = search;
    if (running != null) {
      running.close();
    }
  }

  private void failed(Throwable fault) {
    log.warn("no longer watching for leaks, and pacing goes on: " + fault);
    try {
      closeSearch();
    } catch (RuntimeException | Error again) {
      // The probes are disconnected, and a detach tries again to take them out.
    }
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
    if (HEAP.maxMemory() - HEAP.totalMemory() + HEAP.freeMemory() < MIN_FREE_BYTES) {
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
    Rise rise = trend.rise(nowMillis, startUp.endMillis(nowMillis), collector, HEAP.maxMemory());
    LeakSearch running = search;
    if (running == null && rise != null) {
      running = new LeakSearch(probes, evidence::origin, collector, HEAP.maxMemory());
      search = running;
    }
    if (running != null) {
      running.look(rise, nowMillis, trend.collections());
    }
    return (running != null && running.isSampling()) || trend.isMoving(nowMillis);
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
    boolean heapIsShared = collector == Collector.ZGC || collector == Collector.ZGC_GENERATIONAL;
    long knownBytes = (heapIsShared ? 0 : HEAP.totalMemory()) + evidence.directBytes();
    List<MemoryPoolMXBean> known = pools != null ? pools : PlatformBeans.pools();
    pools = known;
    for (MemoryPoolMXBean pool : known) {
      knownBytes += pool.getType() == MemoryType.NON_HEAP ? pool.getUsage().getCommitted() : 0;
    }
    nativeTrend.add(nowMillis, resident.anonymousBytes(), knownBytes);
  }
}
