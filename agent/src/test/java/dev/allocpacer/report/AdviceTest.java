package dev.allocpacer.report;

import static dev.allocpacer.report.Example.MB;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class AdviceTest {
  private static String advice(Example example) {
    return String.join("\n", Advice.of(example.snapshot()));
  }

  @Test
  void aFullButHealthyHeapNeedsNone() {
    assertThat(advice(Example.withoutWaits().steady(630 * MB, 0))).isEmpty();
  }

  @Test
  void aBurstPointsAtTheApplicationsOwnFrameAndNotAtTheHeap() {
    assertThat(advice(new Example().steady(300 * MB, 0)))
        .contains("batch-#: 80 % of its samples come from app.Export.row(Export.java:41)")
        .doesNotContain("-Xmx");
  }

  @Test
  void aHeapThatNeverEmptiesShouldBeLarger() {
    assertThat(advice(new Example().steady(512 * MB, 0))).contains("never fell below 80 %", "-Xmx");
  }

  @Test
  void waitingAllTheTimeIsASteadyLoad() {
    assertThat(advice(new Example().steady(300 * MB, 10))).contains("100 % of the run", "-Xmx");
  }

  @Test
  void waitingForALimitIsNoReasonForALargerHeap() {
    Example example = Example.withoutWaits().steady(600 * MB, 10);
    example.cause = "limit";
    example.waits = 1;
    example.waitedMillis = 600;

    assertThat(advice(example)).contains("A limit accounts for 600 ms").doesNotContain("-Xmx");
  }

  @Test
  void standingDownObservingDirectMemoryAndCodeOutOfReachEachHaveTheirCure() {
    Example example = new Example();
    example.state = "stood-down";
    example.mode = "observe";
    example.wouldWaitMillis = 1;
    example.cause = "direct-memory";
    example.outOfReach = true;

    assertThat(advice(example))
        .contains("heap dump", "mode=pace", "-XX:MaxDirectMemorySize", "-javaagent");
  }
}
