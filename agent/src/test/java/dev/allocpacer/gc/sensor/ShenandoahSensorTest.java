package dev.allocpacer.gc.sensor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.sensor.ShenandoahSensor.Flags;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ShenandoahSensorTest {
  private static final long MB = 1 << 20;

  private final HeapReading heap = new HeapReading();
  private long cycles;
  private long pauses;
  private long oldBytes;
  private long nowNanos;

  private ShenandoahSensor sensor(Flags flags, @Nullable Generations generations) {
    ShenandoahSensor.Counters counters =
        into -> {
          into.cycles = cycles;
          into.maxBytes = 1000 * MB;
          into.usedBytes = 500 * MB;
          return pauses;
        };
    ShenandoahSensor sensor = new ShenandoahSensor(counters, generations, flags, () -> nowNanos);
    sensor.read(heap);
    return sensor;
  }

  private GcPhase after(ShenandoahSensor sensor, int morePauses, long nanos) {
    pauses += morePauses;
    nowNanos += nanos;
    sensor.read(heap);
    return heap.phase;
  }

  @Test
  void eachPauseBeginsAPhaseBeforeJava25() {
    ShenandoahSensor sensor = sensor(new Flags(21, false, 5, 75), null);
    assertThat(after(sensor, 1, 0)).isEqualTo(GcPhase.MARK);
    assertThat(after(sensor, 1, 0)).isEqualTo(GcPhase.EVACUATION);
    assertThat(after(sensor, 1, 0)).isEqualTo(GcPhase.UPDATE_REFS);
    cycles++;
    assertThat(after(sensor, 1, 0)).isEqualTo(GcPhase.IDLE);
    assertThat(heap.oldCycles).isEqualTo(1);
    assertThat(heap.reserveBytes).isEqualTo(50 * MB);
    assertThat(sensor.notes()).isEmpty();
  }

  @Test
  void fromJava25EvacuationIsTheFirstThirdOfWhatTheLastCycleTook() {
    ShenandoahSensor sensor = sensor(new Flags(25, false, 5, 75), null);
    after(sensor, 2, 0);
    cycles++;
    after(sensor, 1, 90);
    after(sensor, 2, 10);
    assertThat(after(sensor, 0, 29)).isEqualTo(GcPhase.EVACUATION);
    assertThat(after(sensor, 0, 2)).isEqualTo(GcPhase.UPDATE_REFS);
  }

  @Test
  void fromJava28TheCollectorIsIdleAfterFourPauses() {
    ShenandoahSensor sensor = sensor(new Flags(28, false, 5, 75), null);
    after(sensor, 2, 0);
    cycles++;
    assertThat(after(sensor, 2, 0)).isEqualTo(GcPhase.IDLE);
  }

  @Test
  void itsOwnPacerKeepsTheFourthPauseAndGetsANote() {
    ShenandoahSensor sensor = sensor(new Flags(25, true, 5, 75), null);
    after(sensor, 3, 0);
    cycles++;
    assertThat(after(sensor, 1, 0)).isEqualTo(GcPhase.IDLE);
    assertThat(sensor.notes()).singleElement().asString().contains("-XX:-ShenandoahPacing");
  }

  @Test
  void aCycleThatShrinksTheOldGenerationIsAnOldOne() {
    Generations generations = new Generations(() -> oldBytes, () -> 0, 0, Generations.Source.POOLS);
    ShenandoahSensor sensor = sensor(new Flags(25, false, 5, 50), generations);
    for (long megabytes : new long[] {300, 400, 200}) {
      oldBytes = megabytes * MB;
      cycles++;
      after(sensor, 3, 0);
    }
    assertThat(heap.youngCollections).isEqualTo(2);
    assertThat(heap.oldCycles).isEqualTo(1);
    assertThat(heap.reserveBytes).as("twice 5 % of what is not old").isEqualTo(80 * MB);
  }
}
