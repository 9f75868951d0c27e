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

    @Override
    public boolean attach(Claim given) {
      claim = given;
      return true;
    }

    @Override
    public long allocatedBytes() {
      return 0;
    }

    @Override
    public boolean isEstimated() {
      return false;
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
