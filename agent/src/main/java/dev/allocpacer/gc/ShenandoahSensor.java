package dev.allocpacer.gc;

import java.lang.management.GarbageCollectorMXBean;
import java.util.List;

/** Shenandoah, with or without generations: its beans are the same. */
final class ShenandoahSensor implements HeapSensor {
  private static final int REGIONS = 2048;
  private static final long MIN_REGION_BYTES = 256 << 10;

  /** The flag is experimental, so it is hidden unless the user unlocked it, and absent from 26. */
  private final boolean ownPacer =
      Runtime.version().feature() <= 25 && VmFlags.isOn("ShenandoahPacing", true);

  private final long reservePercent = VmFlags.number("ShenandoahEvacReserve", 5);

  /**
   * The young generation's reserve, and the most that promotions and mixed collections may set
   * aside beside it. No bean tells how much they really have, so all of it is taken to be gone.
   */
  private final long generationalReservePercent =
      reservePercent
          * 100
          / Math.max(10, 100 - VmFlags.number("ShenandoahOldEvacRatioPercent", 75));

  private final GarbageCollectorMXBean cycles = Beans.collector("Shenandoah Cycles");
  private final GarbageCollectorMXBean pauses = Beans.collector("Shenandoah Pauses");

  /** From 25 there is no pause between evacuation and updating, unless its own pacer needs one. */
  private final boolean pausesBeforeUpdating = Runtime.version().feature() < 25 || ownPacer;

  private final CycleTracker tracker =
      pausesBeforeUpdating
          ? new CycleTracker(
              GcPhase.MARK, GcPhase.EVACUATION, GcPhase.UPDATE_REFS, GcPhase.UPDATE_REFS)
          : new CycleTracker(GcPhase.MARK, GcPhase.EVACUATION, GcPhase.UPDATE_REFS);
  private final Generations generations = new Generations();
  private boolean copying;
  private long copyingSinceNanos;
  private long lastCopyingNanos = Long.MAX_VALUE;

  @Override
  public void read(HeapReading into) {
    long cyclesBefore = into.cycles;
    into.cycles = cycles.getCollectionCount();
    GcPhase phase = tracker.update(into.cycles, pauses.getCollectionCount());
    into.phase = pausesBeforeUpdating ? phase : splitEvacuation(phase);
    into.pauseMillis = pauses.getCollectionTime();
    Beans.readHeap(into);
    into.reserveBytes = into.maxBytes / 100 * reservePercent;
    into.granuleBytes = Math.max(MIN_REGION_BYTES, Long.highestOneBit(into.maxBytes / REGIONS));
    into.oldCycleRunning = into.phase != GcPhase.IDLE;
    if (!generations.exist()) {
      into.oldCycles = into.cycles;
    } else if (into.cycles != cyclesBefore) {
      // The beans do not name a cycle's generation. One that shrank the old one counts as old.
      long oldBefore = into.oldUsedBytes;
      generations.read(into);
      into.oldCycles += into.oldUsedBytes < oldBefore ? 1 : 0;
      into.youngCollections = into.cycles - into.oldCycles;
    }
    if (generations.exist()) {
      into.reserveBytes = (into.maxBytes - into.oldUsedBytes) / 100 * generationalReservePercent;
    }
  }

  /** Takes evacuation to be the first third of the stretch that it shares with updating. */
  private GcPhase splitEvacuation(GcPhase phase) {
    long nowNanos = System.nanoTime();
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
