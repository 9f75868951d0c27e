package dev.allocpacer.agent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.allocpacer.agent.LifeCycle.State;
import dev.allocpacer.agent.StartSteps.Step;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class StartStepsTest {
  private final LifeCycle life = new LifeCycle();
  private final Queue<Error> faults = new ArrayDeque<>();
  private int tries;
  private final StartSteps steps =
      new StartSteps(
          life,
          false,
          step -> {
            tries++;
            if (!faults.isEmpty()) {
              throw faults.remove();
            }
          });

  @Test
  void aStepIsTriedAgainAfterEachFormOfAFullHeap() {
    faults.addAll(
        List.of(
            new OutOfMemoryError(),
            new InternalError("Memory Pool not found"),
            new BootstrapMethodError(new OutOfMemoryError())));

    assertThat(steps.run(Step.PACER)).isTrue();
    assertThat(tries).isEqualTo(4);
  }

  @Test
  void aClassThatHasFailedForGoodIsNotTriedAgain() {
    faults.add(new NoClassDefFoundError());

    assertThatThrownBy(() -> steps.run(Step.PACER)).isInstanceOf(NoClassDefFoundError.class);
    assertThat(tries).isOne();
  }

  @Test
  void anAgentThatHasEndedTakesNoStepAndNeverComesBack() {
    life.advanceTo(State.ENDED);

    assertThat(steps.run(Step.FILES)).isFalse();
    assertThat(tries).isZero();
    assertThat(life.advanceTo(State.SERVING)).isFalse();
  }
}
