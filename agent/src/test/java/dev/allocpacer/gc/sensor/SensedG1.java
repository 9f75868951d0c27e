package dev.allocpacer.gc.sensor;

import dev.allocpacer.gc.HeapReading;
import java.util.function.LongSupplier;

/** The real sensor of G1, on counters that the simulator moves as Java 25 would. */
public final class SensedG1 implements HeapSensor {
  /** The pauses of G1's cycle. */
  public enum Pause {
    YOUNG,
    REMARK,
    CLEANUP,
    PREPARE_MIXED,
    MIXED,
    FULL
  }

  private final ScriptedG1 counters = new ScriptedG1(25);
  private final G1Sensor sensor;
  private long survivorBytes;

  public SensedG1(long maxBytes, long regionBytes, LongSupplier clockNanos) {
    counters.maxBytes = maxBytes;
    Generations generations =
        new Generations(
            () -> counters.oldBytes, () -> survivorBytes, 0, Generations.Source.COUNTERS);
    sensor =
        new G1Sensor(counters, generations, new G1Sensor.Flags(regionBytes, 45, 8), clockNanos);
  }

  public void setUse(long oldBytes, long survivors, long edenBytes) {
    counters.oldBytes = oldBytes;
    counters.edenBytes = survivors + edenBytes;
    survivorBytes = survivors;
  }

  /** Counts a pause that has left the use as last set, and whether the agent asked for it. */
  public void paused(Pause pause, long millis, boolean requested) {
    G1Counters.Pause kind =
        switch (pause) {
          case YOUNG, PREPARE_MIXED, MIXED -> G1Counters.Pause.YOUNG;
          case REMARK, CLEANUP -> G1Counters.Pause.MARKING;
          case FULL -> G1Counters.Pause.FULL;
        };
    counters.pause(kind, millis, 0, pause != Pause.YOUNG);
    if (requested) {
      counters.periodic(() -> {});
    }
  }

  /** Counts time for which the world stands still in addition to the last young collection. */
  public void prolong(long millis) {
    counters.prolong(millis);
  }

  @Override
  public void read(HeapReading into) {
    sensor.read(into);
  }
}
