package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.rate.Reason;
import org.junit.jupiter.api.Test;

/** Event loops, which cannot wait, beside workers that can and a light thread. */
class EventLoopScenarioTest {
  private static World run(boolean paced, double loopMbPerSecond) {
    World world = new World(new ConcurrentHeap(Collector.ZGC, 640, 200), 1);
    if (paced) {
      world.paced("");
    }
    for (int i = 0; i < 2; i++) {
      new Looper(world, "loop-" + i, seconds -> loopMbPerSecond / 2).safe = false;
      new Looper(world, "worker-" + i, seconds -> 1500);
    }
    new Looper(world, "request", seconds -> 16).catchesUp = true;
    return world.run(8).measureFromHere().run(12);
  }

  @Test
  void workersAreNotStarvedForLoopsThatOverloadTheCollectorByThemselves() {
    World paced = run(true, 3000);

    assertThat(paced.mbPerSecond("worker"))
        .isGreaterThan(0.9 * run(false, 3000).mbPerSecond("worker"));
    assertThat(paced.isIn(Reason.EVENT_LOOPS)).isTrue();
  }

  @Test
  void busyLoopsThatTheCollectorCanServeAreProtected() {
    World paced = run(true, 150);

    assertThat(paced.wasIn(Reason.EVENT_LOOPS)).isFalse();
    assertThat(paced.stalledSeconds("loop")).isLessThan(run(false, 150).stalledSeconds("loop") / 2);
  }
}
