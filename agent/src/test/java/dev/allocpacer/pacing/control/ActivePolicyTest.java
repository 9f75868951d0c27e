package dev.allocpacer.pacing.control;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.config.Settings;
import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.rate.Allowance;
import dev.allocpacer.rate.Demand;
import dev.allocpacer.rate.WaitBudget;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActivePolicyTest {
  private final ActivePolicy.Inputs inputs =
      new ActivePolicy.Inputs(
          Collector.G1, new Forecasts(), new WaitBudget(0), new Budget(0).taxed(), setup -> {});

  private ActivePolicy after(ActivePolicy before, String options) {
    return ActivePolicy.of(Settings.parse(options), inputs, before);
  }

  @Test
  void aChangeOfOtherOptionsKeepsWhatWasLearnt() {
    ActivePolicy first = after(null, "max-gc-overhead=10%");
    ActivePolicy second = after(first, "max-gc-overhead=10%,log=info");
    assertThat(second.policy()).isSameAs(first.policy());
    assertThat(second.overhead()).isNotNull().isSameAs(first.overhead());
    assertThat(after(second, "max-gc-overhead=5%").overhead())
        .isNotNull()
        .isNotSameAs(first.overhead());
    assertThat(after(second, "").overhead()).isNull();
  }

  @ParameterizedTest
  @CsvSource({
    "limit=1MB/s, true",
    "'limit=1MB/s,mode=off', false",
    "policy=shenandoah, true",
    "'', false"
  })
  void theSitesAreArmedOnlyIfSomethingNeedsThem(String options, boolean armed) {
    HeapReading heap = new HeapReading();
    heap.maxBytes = 1 << 30;
    Allowance allowance = new Allowance();
    after(null, options).decide(heap, new Demand(), allowance);
    assertThat(allowance.armed).isEqualTo(armed);
  }
}
