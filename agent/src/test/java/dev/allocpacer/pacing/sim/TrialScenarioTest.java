package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.policy.Reason;
import org.junit.jupiter.api.Test;

/** An overload that pacing cures, with stalls on top that it cannot prevent. */
class TrialScenarioTest {
  private final World world = new World(Heaps.ZGC.of(640, 200), 1).paced("");

  TrialScenarioTest() {
    new Looper(world, "batch-0", seconds -> 1500);
    new Looper(world, "batch-1", seconds -> 1500);
    new Looper(world, "request", seconds -> 16).catchesUp = true;
    world.run(8);
  }

  private void stall(int times, double seconds, double apartSeconds) {
    for (int i = 0; i < times && !world.isIn(Reason.NOT_PAYING); i++) {
      world.pacer().noteTrouble();
      world.heap.pause(seconds);
      world.run(apartSeconds);
    }
  }

  @Test
  void oneStallNowAndThenIsNoVerdictOnPacing() {
    stall(3, 0.8, 40);
    assertThat(world.wasIn(Reason.NOT_PAYING)).isFalse();
  }

  @Test
  void aStallInEveryTrialIsOne() {
    stall(3, 0.8, 12);
    assertThat(world.wasIn(Reason.NOT_PAYING)).isTrue();
  }

  @Test
  void constantStallsEndTheFirstTrial() {
    stall(8, 0.8, 1.2);
    assertThat(world.wasIn(Reason.NOT_PAYING)).isTrue();
  }

  @Test
  void aTrialThatPaysMakesTheNextRestShortAgain() {
    for (int spell = 0; spell < 3; spell++) {
      stall(40, 0.5, 1.2);
      assertThat(world.isIn(Reason.NOT_PAYING)).isTrue();
      assertThat(world.run(35).isIn(Reason.NOT_PAYING)).isFalse();
      world.run(35);
    }
  }
}
