package dev.allocpacer.gc.sensor;

import dev.allocpacer.gc.Beans;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.VmFlags;
import java.lang.management.GarbageCollectorMXBean;
import java.util.List;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Shenandoah, with or without generations: its beans are the same. */
final class ShenandoahSensor implements HeapSensor {
  private static final int REGIONS = 2048;
  private static final long MIN_REGION_BYTES = 256 << 10;

  /**
   * The flags that the sensor goes by.
   *
   * @param ownPacer whether HotSpot's own pacer is on
   * @param oldEvacuationPercent the most of the evacuation's room that old regions may take
   */
  record Flags(int javaVersion, boolean ownPacer, long reservePercent, long oldEvacuationPercent) {
    static Flags ofThisJvm() {
      int version = Runtime.version().feature();
      return new Flags(
          version,
          // The flag is experimental, so it is hidden unless the user unlocked it, and gone in 26.
          version <= 25 && VmFlags.isOn("ShenandoahPacing", true),
          VmFlags.number("ShenandoahEvacReserve", 5),
          // Java 27 renames the flag.
          VmFlags.number(
              "ShenandoahOldEvacPercent", VmFlags.number("ShenandoahOldEvacRatioPercent", 75)));
    }
  }

  /** Fills in the count of cycles, the pause time and the heap's use. */
  interface Counters {
    /** Returns the count of pauses. */
    long read(HeapReading into);
  }

  private final Counters counters;
  private final @Nullable Generations generations;
  private final LongSupplier clockNanos;
  private final boolean ownPacer;
  private final long reservePercent;

  /**
   * The young generation's reserve, and the most that promotions and mixed collections may set
   * aside beside it. No bean tells how much they really have, so all of it is taken to be gone.
   */
  private final long generationalReservePercent;

  /** From 25 there is no pause between evacuation and updating, unless its own pacer needs one. */
  private final boolean pausesBeforeUpdating;

  private final CycleTracker tracker;
  private boolean copying;
  private long copyingSinceNanos;
  private long lastCopyingNanos = Long.MAX_VALUE;

  ShenandoahSensor(
      Counters counters, @Nullable Generations generations, Flags flags, LongSupplier clockNanos) {
    this.counters = counters;
    this.generations = generations;
    this.clockNanos = clockNanos;
    ownPacer = flags.ownPacer;
    reservePercent = flags.reservePercent;
    generationalReservePercent =
        reservePercent * 100 / Math.max(10, 100 - flags.oldEvacuationPercent);
    pausesBeforeUpdating = flags.javaVersion < 25 || ownPacer;
    // Java 28 adds a pause for the roots to every cycle.
    tracker =
        pausesBeforeUpdating || flags.javaVersion >= 28
            ? new CycleTracker(
                GcPhase.MARK, GcPhase.EVACUATION, GcPhase.UPDATE_REFS, GcPhase.UPDATE_REFS)
            : new CycleTracker(GcPhase.MARK, GcPhase.EVACUATION, GcPhase.UPDATE_REFS);
  }

  static ShenandoahSensor ofThisJvm() {
    GarbageCollectorMXBean cycles = Beans.collector("Shenandoah Cycles");
    GarbageCollectorMXBean pauses = Beans.collector("Shenandoah Pauses");
    Counters counters =
        into -> {
          into.cycles = cycles.getCollectionCount();
          long pauseCount = pauses.getCollectionCount();
          into.pauseMillis = pauses.getCollectionTime();
          Beans.readHeap(into);
          return pauseCount;
        };
    return new ShenandoahSensor(
        counters, Generations.ofConcurrentCollector(), Flags.ofThisJvm(), System::nanoTime);
  }

  @Override
  public void read(HeapReading into) {
    long cyclesBefore = into.cycles;
    long pauses = counters.read(into);
    GcPhase phase = tracker.update(into.cycles, pauses);
    into.phase = pausesBeforeUpdating ? phase : splitEvacuation(phase);
    into.reserveBytes = into.maxBytes / 100 * reservePercent;
    into.granuleBytes = Math.max(MIN_REGION_BYTES, Long.highestOneBit(into.maxBytes / REGIONS));
    into.oldCycleRunning = into.phase != GcPhase.IDLE;
    if (generations == null) {
      into.oldCycles = into.cycles;
    } else if (into.cycles != cyclesBefore) {
      // The beans do not name a cycle's generation. One that shrank the old one counts as old.
      long oldBefore = into.oldUsedBytes;
      generations.read(into);
      into.oldCycles += into.oldUsedBytes < oldBefore ? 1 : 0;
      into.youngCollections = into.cycles - into.oldCycles;
    }
    if (generations != null) {
      into.reserveBytes = (into.maxBytes - into.oldUsedBytes) / 100 * generationalReservePercent;
    }
  }

  /** Takes evacuation to be the first third of the stretch that it shares with updating. */
  private GcPhase splitEvacuation(GcPhase phase) {
    long nowNanos = clockNanos.getAsLong();
    if (phase == GcPhase.EVACUATION && !copying) {
      copyingSinceNanos = nowNanos;
    } else if (phase != GcPhase.EVACUATION && copying) {
      lastCopyingNanos = nowNanos - copyingSinceNanos;
    }
    copying = phase == GcPhase.EVACUATION;
    return copying && nowNanos - copyingSinceNanos > lastCopyingNanos / 3
        ? GcPhase.UPDATE_REFS
        : phase;
  }

  @Override
  public List<String> notes() {
    return ownPacer
        ? List.of(
            "Shenandoah's own pacer is on and delays light threads too; turn it off with"
                + " -XX:+UnlockExperimentalVMOptions -XX:-ShenandoahPacing.")
        : List.of();
  }
}
