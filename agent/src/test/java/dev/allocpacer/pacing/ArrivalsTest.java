package dev.allocpacer.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.budget.Budget;
import org.junit.jupiter.api.Test;

class ArrivalsTest {
  private final Arrivals arrivals = new Arrivals(0);

  @Test
  void anApplicationsFirstNamesStandAloneAndSoDoesOneAfterAFlood() {
    for (int i = 0; i < 100; i++) {
      assertThat(arrivals.isOneOfMany(i)).as("name %d", i).isEqualTo(i >= Arrivals.MANY);
    }
    assertThat(arrivals.isOneOfMany(100 + Arrivals.PROBATION_NANOS)).isFalse();
  }

  @Test
  void aTrickleOfNamesIsNoFlood() {
    for (int i = 0; i < 100; i++) {
      assertThat(arrivals.isOneOfMany(i * Arrivals.PROBATION_NANOS / Arrivals.MANY)).isFalse();
    }
  }

  @Test
  void aNameThatOutlastsItsProbationIsJudgedByItself() {
    Accounts accounts = new Accounts(new Budget(Accounts.SHARES));
    Account last = accounts.scope("first");
    assertThat(accounts.judgedWith(last, System.nanoTime())).isSameAs(last);
    for (int i = 0; i < 2 * Arrivals.MANY; i++) {
      last = accounts.scope("request " + i);
    }
    assertThat(accounts.judgedWith(last, last.probationEndNanos - 1).name).isEqualTo("(other)");
    assertThat(accounts.judgedWith(last, last.probationEndNanos)).isSameAs(last);
  }
}
