package dev.allocpacer.pacing.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.config.Settings;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.signal.ControlState;
import dev.allocpacer.pacing.signal.Rules;
import dev.allocpacer.threads.JvmHost;
import org.junit.jupiter.api.Test;

class HeavyTasksTest {
  private static final long MB = 1 << 20;

  private final JvmHost host = new JvmHost(512 * MB);
  private final HeavyTasks tasks =
      new HeavyTasks(host, new ControlState(new Rules(Settings.defaults(), 0), host), () -> {});

  private static final class Runner implements Claim.Runner {
    Claim claim;
    long estimatedBytes;

    @Override
    public boolean attach(Claim given) {
      claim = given;
      return true;
    }

    @Override
    public long allocatedBytes() {
      return estimatedBytes;
    }

    @Override
    public boolean isEstimated() {
      return estimatedBytes > 0;
    }

    @Override
    public long cpuNanos() {
      return 0;
    }

    @Override
    public boolean isWaiting() {
      return false;
    }

    @Override
    public Identity identity() {
      return null;
    }

    @Override
    public void wake() {}
  }

  @Test
  void aNewScaleCountsOnlyForWhatAVirtualThreadAllocatesAfterwards() {
    Runner runner = new Runner();
    runner.estimatedBytes = 10 * MB;
    tasks.add(runner, 1, Claim.Stage.INSIDE, 0);

    runner.estimatedBytes += MB;
    tasks.observe(0, 8, true);
    assertThat(runner.claim.holding().allocatedBytes()).isEqualTo(18 * MB);

    runner.estimatedBytes += MB;
    tasks.observe(0, 2, true);
    assertThat(runner.claim.holding().allocatedBytes()).isEqualTo(20 * MB);
  }

  @Test
  void anArrayIsNotLostOnAClaimThatTheEntranceHasJustDropped() {
    Runner runner = new Runner();
    tasks.add(runner, 1, Claim.Stage.ENTRANCE, 0);

    assertThat(tasks.isEmpty()).as("the entrance sets nothing aside").isTrue();
    assertThat(tasks.update(runner.claim, 100 * MB)).isFalse();

    tasks.add(runner, 1, Claim.Stage.INSIDE, 0);
    assertThat(tasks.update(runner.claim, 100 * MB)).isTrue();
    assertThat(tasks.peakBytes(runner.claim, 0)).isEqualTo(100 * MB);
  }
}
