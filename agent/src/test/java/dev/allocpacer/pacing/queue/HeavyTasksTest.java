package dev.allocpacer.pacing.queue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.config.Settings;
import dev.allocpacer.pacing.account.Accounts;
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
    Identity identity;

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
      return identity;
    }

    @Override
    public void wake() {}
  }

  @Test
  void garbageThatAYoungCollectionLeavesIsNoLeakBesideASuspect() {
    Runner runner = new Runner();
    Accounts accounts = new Accounts(new Budget(Accounts.SHARES), host);
    Rules rules = new Rules(Settings.parse("abort=*"), 0);
    runner.identity =
        new Identity(Thread.currentThread(), "export", null, null, null, accounts, rules);
    runner.estimatedBytes = 300 * MB;
    tasks.add(runner, 1, Claim.Stage.INSIDE, 0);
    Standing standing = new Standing();

    for (int round = 0; round < 2; round++) {
      tasks.tick(true, false, standing);
      for (Collected kind : new Collected[] {Collected.CYCLE, Collected.YOUNG}) {
        tasks.collectionBegan(0);
        tasks.collected(kind, (kind == Collected.CYCLE ? 370 : 400) * MB);
        tasks.tick(true, false, standing);
      }
    }

    assertThat(runner.claim.restAtStartBytes()).as("what is put down to others").isZero();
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
