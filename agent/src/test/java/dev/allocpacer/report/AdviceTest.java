package dev.allocpacer.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.snapshot.Waits;
import java.util.List;
import org.junit.jupiter.api.Test;

class AdviceTest {
  private final Example example = new Example();

  private String advice() {
    return String.join("\n", Advice.of(example.snapshot()));
  }

  @Test
  void standingDownOrPacingAloneNeedsNone() {
    assertThat(advice()).isEmpty();
    example.state = "stood-down";
    assertThat(advice()).isEmpty();
  }

  @Test
  void observingALimitAndCodeOutOfReachEachHaveTheirCure() {
    example.mode = "observe";
    example.wouldWaitMillis = 167;
    example.cause = "limit";
    example.outOfReach = true;
    assertThat(advice()).contains("mode=pace", "A limit accounts for 600 ms", "-javaagent");
  }

  @Test
  void aLockIsBlamedOnlyWhereALockWasTheReason() {
    example.deferrals = List.of(new Waits.Deferral("unsafe-code", 999, "batch-#"));
    assertThat(advice()).isEmpty();
    example.deferrals = List.of(new Waits.Deferral("lock", 999, "batch-#"));
    assertThat(advice()).startsWith("batch-# allocates while it holds a lock");
    example.trouble = Example.withoutWaits().trouble;
    assertThat(advice()).as("where it did no harm").isEmpty();
  }

  @Test
  void anEventLoopIsNamedAsSuchAndNotAsCodeWithoutHooks() {
    example.outOfReach = true;
    example.deferrals = List.of(new Waits.Deferral("event-loop", 5, "batch-#"));
    assertThat(advice())
        .startsWith("batch-# does heavy work on event loops")
        .doesNotContain("-javaagent");
  }
}
