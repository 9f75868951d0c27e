package dev.allocpacer.pacing.account;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.threads.JvmHost;
import org.junit.jupiter.api.Test;

class NameChurnTest {
  private final NameChurn arrivals = new NameChurn(0);

  @Test
  void anApplicationsFirstNamesStandAloneAndSoDoesOneAfterAFlood() {
    for (int i = 0; i < 100; i++) {
      assertThat(arrivals.isOneOfMany(i)).as("name %d", i).isEqualTo(i >= NameChurn.MANY);
    }
    assertThat(arrivals.isOneOfMany(100 + NameChurn.WINDOW_NANOS)).isFalse();
  }

  @Test
  void aTrickleOfNamesIsNoFlood() {
    for (int i = 0; i < 100; i++) {
      assertThat(arrivals.isOneOfMany(i * NameChurn.WINDOW_NANOS / NameChurn.MANY)).isFalse();
    }
  }

  @Test
  void aNameThatOutlastsItsProbationIsJudgedByItself() {
    Accounts accounts = new Accounts(new Budget(Accounts.SHARES), new JvmHost(1 << 30));
    long nowNanos = System.nanoTime();
    Account last = accounts.scope("first");
    assertThat(accounts.judgedWith(last, System.nanoTime())).isSameAs(last);
    for (int i = 0; i < 2 * NameChurn.MANY; i++) {
      last = accounts.scope("request " + i);
    }
    assertThat(accounts.judgedWith(last, nowNanos).name()).isEqualTo("(other)");
    assertThat(accounts.judgedWith(last, System.nanoTime() + NameChurn.WINDOW_NANOS))
        .isSameAs(last);
  }
}
