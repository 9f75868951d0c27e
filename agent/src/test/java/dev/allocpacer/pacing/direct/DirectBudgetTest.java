package dev.allocpacer.pacing.direct;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.config.Settings;
import dev.allocpacer.pacing.account.Accounts;
import dev.allocpacer.pacing.account.RecentUse;
import dev.allocpacer.pacing.signal.ControlState;
import dev.allocpacer.pacing.signal.Rules;
import dev.allocpacer.rate.WaitBudget;
import dev.allocpacer.threads.Host;
import dev.allocpacer.threads.JvmHost;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DirectBudgetTest {
  private static final long MB = 1 << 20;

  private final Host host = new JvmHost(640 * MB);
  private final Accounts accounts = new Accounts(new Budget(Accounts.SHARES), host);
  private final ControlState control = new ControlState(new Rules(Settings.parse(""), 0), host);
  private final RecentUse.Member copier = new RecentUse.Member();
  private long usedBytes;
  private int wakes;
  private final WaitBudget waits = new WaitBudget(host.nanoTime());
  private final DirectBudget budget =
      new DirectBudget(control, host, waits, () -> usedBytes, 100 * MB, () -> true, () -> wakes++);

  /** Returns whether the last of the buffers, of a megabyte each, was a heavy user's. */
  private boolean copy(int buffers) {
    boolean heavy = false;
    for (int i = 0; i < buffers; i++) {
      heavy = budget.charge(copier, accounts.pool("copier"), MB);
      usedBytes += MB;
    }
    return heavy;
  }

  @Test
  void aUserIsHeavyOnlyAfterAQuarterOfTheMaximumAndALightOneBesideItNever() {
    assertThat(copy(24)).isFalse();
    assertThat(copy(16)).isTrue();
    assertThat(budget.charge(new RecentUse.Member(), accounts.pool("web"), MB)).isFalse();
  }

  @Test
  void atTheCeilingAHeavyUserWaitsForOneCleaning() {
    copy(79);
    assertThat(budget.admits(MB)).isTrue();
    copy(1);
    assertThat(budget.admits(MB)).isFalse();
    assertThat(budget.admits(MB)).isFalse();
    assertThat(wakes).isOne();

    assertThat(budget.cleanIfWanted(() -> usedBytes = 0)).isTrue();
    assertThat(budget.admits(MB)).isTrue();
  }

  @Test
  void buffersThatAreInUseMakeNobodyWaitAgain() {
    copy(95);
    assertThat(budget.admits(MB)).isFalse();
    assertThat(budget.cleanIfWanted(() -> {})).isFalse();
    assertThat(budget.admits(MB)).isTrue();
    assertThat(waits.isFull(host.nanoTime())).isFalse();
  }

  @Test
  void aBacklogOfBuffersIsHeldForAsLongAsItDrains() {
    copy(85);
    assertThat(budget.admits(MB)).isFalse();
    Runnable collection =
        () -> {
          assertThat(budget.admits(MB)).isFalse();
          usedBytes -= 2 * MB;
        };
    assertThat(budget.cleanIfWanted(collection)).isTrue();
    assertThat(usedBytes).isEqualTo(75 * MB);
    assertThat(budget.admits(MB)).isTrue();
    assertThat(waits.isFull(host.nanoTime())).isTrue();
  }

  @Test
  void deadBuffersThatOutliveOneCollectionAreNotTakenToBeInUse() {
    copy(95);
    assertThat(budget.admits(MB)).isFalse();
    AtomicInteger collections = new AtomicInteger();
    assertThat(
            budget.cleanIfWanted(() -> usedBytes = collections.incrementAndGet() < 2 ? 95 * MB : 0))
        .isTrue();
    assertThat(collections).hasValue(2);
    copy(95);
    assertThat(budget.admits(MB)).isFalse();
  }

  @Test
  void withoutSteerGcNobodyIsHeavy() {
    control.setRules(new Rules(Settings.parse("steer-gc=false"), 0));
    assertThat(copy(90)).isFalse();
  }
}
