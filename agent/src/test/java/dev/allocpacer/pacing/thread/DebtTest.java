package dev.allocpacer.pacing.thread;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.config.Settings;
import dev.allocpacer.pacing.signal.Rules;
import org.junit.jupiter.api.Test;

class DebtTest {
  @Test
  void newOptionsForgiveItAndTheSameOnesDoNot() {
    Rules rules = new Rules(Settings.parse("limit=1MB/s"), 0);
    Debt debt = new Debt();
    debt.adopt(rules);
    debt.oweLimit(1_000_000_000, 0);
    debt.adopt(rules);
    assertThat(debt.limitNanos(0)).isEqualTo(1_000_000_000);
    debt.adopt(new Rules(Settings.defaults(), 0));
    assertThat(debt.limitNanos(0)).isZero();
  }
}
