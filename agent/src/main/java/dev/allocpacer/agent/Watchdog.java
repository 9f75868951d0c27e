package dev.allocpacer.agent;

import dev.allocpacer.config.Mode;
import dev.allocpacer.config.OnSpiral;
import dev.allocpacer.config.Settings;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.PauseTotals;
import dev.allocpacer.gc.events.GcEvents;
import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.threads.OwnThreads;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that carries out {@code on-spiral}, and keeps the state file's counts up to date while
 * no new state can be written. It must work when no heap is free, so it allocates nothing and never
 * waits for a thread that does. Using a string literal or a class for the first time allocates too.
 */
final class Watchdog extends OwnThread {
  /** The code of {@code -XX:+ExitOnOutOfMemoryError}. */
  private static final int EXIT_CODE = 3;

  private static final long IDLE_POLL_NANOS = 1_000_000_000;
  private static final long BRISK_POLL_NANOS = 50_000_000;

  /** With less than two small pages free, ZGC stalls whoever needs one. */
  private static final long ZGC_STALLED_BYTES = 4 << 20;

  private static final int MAX_READINGS = 10;

  private final PauseTotals totals = new PauseTotals();
  private final FreeMemory memory = FreeMemory.ofThisJvm();
  private final Spiral spiral = new Spiral();
  private final Standstill standstill = new Standstill(OwnThreads.rootGroup());
  private final LastWords words;
  private final Exit exit;
  private final boolean stalls;

  private volatile Settings settings;
  private volatile long limitNanos;
  private volatile @Nullable HeapDump dump;
  private volatile @Nullable Publisher publisher;
  private volatile @Nullable GcEvents events;
  private volatile long alertUntilNanos = System.nanoTime();
  private volatile boolean stopped;

  // This thread's own.
  private long lastNanos = System.nanoTime();
  private long lastPausedMillis = totals.pausedMillis();
  private long lastFull = totals.fullCollections();
  private boolean wasStalled;
  private boolean silenced;

  Watchdog(Settings settings, Collector collector, LastWords words, Exit exit) {
    super("watchdog");
    this.settings = settings;
    this.words = words;
    this.exit = exit;
    stalls = collector == Collector.ZGC || collector == Collector.ZGC_GENERATIONAL;
    configure(settings);
  }

  /** Prepares what these options will need, while there is heap for that. */
  void configure(Settings next) {
    HeapDump prepared = next.onSpiral() == OnSpiral.DUMP ? HeapDump.prepare() : null;
    words.configure(next, prepared == null ? null : prepared.path());
    dump = prepared;
    limitNanos = next.spiralTime().toNanos();
    settings = next;
    LockSupport.unpark(this);
  }

  void keepCountsIn(Publisher state) {
    publisher = state;
  }

  void silenceInFullHeap(GcEvents notifications) {
    events = notifications;
  }

  /** The collector has fallen behind, so the heap may be about to run out. */
  void noteTrouble() {
    long now = System.nanoTime();
    boolean idle = now - alertUntilNanos >= 0;
    alertUntilNanos = now + IDLE_POLL_NANOS;
    if (idle) {
      LockSupport.unpark(this);
    }
  }

  void end() {
    stopped = true;
    LockSupport.unpark(this);
  }

  @Override
  void work() {
    while (!stopped) {
      long pauseNanos = BRISK_POLL_NANOS;
      try {
        pauseNanos = look();
      } catch (OutOfMemoryError full) {
        // A call that had not been linked. The next look tries it again.
      }
      FreeMemory.pause(pauseNanos);
    }
  }

  /** Returns the time until the next look. */
  private long look() {
    long pausedMillis = totals.pausedMillis();
    long now = System.nanoTime();
    // A pause between the two readings would count as running time.
    for (int i = 0; i < MAX_READINGS && totals.pausedMillis() != pausedMillis; i++) {
      pausedMillis = totals.pausedMillis();
      now = System.nanoTime();
    }
    long elapsedNanos = now - lastNanos;
    long pausedNanos = (pausedMillis - lastPausedMillis) * 1_000_000;
    lastNanos = now;
    lastPausedMillis = pausedMillis;

    // ZGC stalls threads where the other collectors pause them.
    boolean stalled = stalls && FreeMemory.freeHeapBytes() < ZGC_STALLED_BYTES;
    pausedNanos = stalled && wasStalled ? elapsedNanos : pausedNanos;
    wasStalled = stalled;

    boolean spirals = spiral.add(elapsedNanos, pausedNanos, limitNanos);
    keepCounts();
    boolean mostlyPaused = pausedNanos > elapsedNanos / 2;
    switchNotifications(mostlyPaused);
    if (spirals && settings.mode() != Mode.OFF && !stopped) {
      act();
    }
    boolean busy = stalled || mostlyPaused || silenced || now - alertUntilNanos < 0;
    return busy
        ? BRISK_POLL_NANOS
        : Math.max(BRISK_POLL_NANOS, Math.min(IDLE_POLL_NANOS, limitNanos / 10));
  }

  /**
   * Notifications are off from when an exhausted heap is mostly being collected until somebody has
   * seen room in it. ZGC's stay on: it clears soft references at every stall, and they tell of
   * those.
   */
  private void switchNotifications(boolean mostlyPaused) {
    silenced = !stalls && (silenced || mostlyPaused) && memory.softReferencesWereCleared();
    GcEvents known = events;
    if (known != null) {
      known.noteHeapFull(silenced);
    }
  }

  private void keepCounts() {
    Publisher state = publisher;
    long full = totals.fullCollections();
    if (state != null) {
      if (full != lastFull || spiral.hasDebt()) {
        state.noteEvent();
      }
      if (spiral.hasDebt() || state.isOverdue()) {
        state.addCounts();
      }
    }
    lastFull = full;
  }

  private void act() {
    if (settings.onSpiral() == OnSpiral.LOG) {
      if (spiral.isNews()) {
        words.saySpiral();
      }
      return;
    }
    try {
      exit.reportSpiral(standstill, limitNanos / 2);
      HeapDump prepared = dump;
      if (prepared != null && !prepared.write()) {
        words.sayDumpFailed();
      }
      keepCounts();
    } finally {
      // The application's shutdown hooks would be caught in the spiral too.
      Runtime.getRuntime().halt(EXIT_CODE);
    }
  }

  @Override
  void failed(Throwable fault) {
    words.warn("has stopped watching for a spiral of collections: " + fault);
  }
}
