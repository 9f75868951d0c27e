package dev.allocpacer.it.harness;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class GcLogTest {
  private final GcLog log =
      GcLog.parse(
          """
          [1000ms][gc       ] Allocation Stall (batch-1) 150.039ms
          [1001ms][gc       ] GC(1) Garbage Collection (Allocation Stall) 640M(100%)->334M(52%)
          [1002ms][gc,phases] GC(2) Y: Pause Mark Start (Major) 0,500ms
          [2000ms][gc,start ] GC(3) Pause Full
          [2100ms][gc] GC(3) Pause Full 569M->201M(640M) 100.000ms
          [3200ms][gc] GC(4) Pause Degenerated GC (Young) (Mark) 607M->607M(640M) 400.000ms
          [4000ms][gc] GC(5) To-space exhausted
          [5000ms][gc] GC(6) Pause Young (Normal) (G1 Evacuation Pause) (Evacuation Failure: Allocation) 9M->8M(9M) 1.000ms
          """);

  @Test
  void eachKindOfTroubleCountsOnceAndACyclesCauseIsNoStall() {
    assertThat(log.stalls()).isEqualTo(1);
    assertThat(log.full()).isEqualTo(1);
    assertThat(log.degenerated()).isEqualTo(1);
    assertThat(log.evacuationFailures()).isEqualTo(2);
    assertThat(log.between(2050, 3000).degenerated()).isZero();
  }

  @Test
  void aPauseIsReadWithoutItsGenerationAndWithEitherDecimalMark() {
    assertThat(log.pauses().get(0))
        .isEqualTo(new GcLog.Pause(1002, "Pause Mark Start (Major)", 0.5));
  }

  @Test
  void aPauseAcrossTheEdgeOfAWindowCountsInPart() {
    assertThat(log.pauseShare(2050, 3050)).isEqualTo((50 + 250) / 1000.0);
  }
}
