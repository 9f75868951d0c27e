package dev.allocpacer.rate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.budget.TaxedBudget;
import dev.allocpacer.config.Settings;
import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShenandoahPolicyTest {
  private static final long MB = 1 << 20;

  private final TaxSetup setup = new TaxSetup();

  @Test
  void theMarkTaxWithoutSlackOrSurchargeIsThreeTimesLiveOverFree() {
    setup.forPhase(GcPhase.MARK, 90 * MB, 10 * MB, 0, 1);
    assertThat(setup.tax()).isEqualTo(27);
    assertThat(setup.budgetUnits()).isZero();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "MARK|90|Mark. Expected Live: 90M|33.0",
        "EVACUATION|18|Evacuation. Used CSet: 18M|4.4",
        "EVACUATION|1|Evacuation. Used CSet: 1024K|1.1",
        "UPDATE_REFS|90|Update Refs. Used: 90M|11.0",
        "UPDATE_REFS|1|Update Refs. Used: 1024K|1.1",
        "TRAVERSAL|45|Traversal. Expected Live: 45M|5.5"
      })
  void eachPhaseHasItsTaxAndItsLine(GcPhase phase, long workMb, String inputs, String tax) {
    setup.forPhase(phase, workMb * MB, 10 * MB, 10, 1.1);
    assertThat(setup.describe())
        .isEqualTo("Pacer for %s, Free: 10M, Non-Taxable: 1024K, Alloc Tax Rate: %sx", inputs, tax);
    assertThat((double) setup.budgetUnits()).isCloseTo(MB * Double.parseDouble(tax), within(2.0));
  }

  @Test
  void theIdleBudgetIsTheSlackOfTheWholeHeap() {
    setup.forIdle(1000 * MB, 2);
    assertThat(setup.describe()).isEqualTo("Pacer for Idle. Initial: 20M, Alloc Tax Rate: 1.0x");
  }

  @Test
  void theFirstMarkExpectsATenthOfTheHeapAndProgressPaysItIn() {
    Forecasts forecasts = new Forecasts();
    TaxedBudget budget = new Budget(0).taxed();
    List<String> lines = new ArrayList<>();
    Policy policy =
        new ShenandoahPolicy(
            forecasts,
            Settings.defaults(),
            budget,
            begun -> {
              lines.add(begun.describe());
              setup.copyFrom(begun);
            });
    HeapReading heap = new HeapReading();
    heap.maxBytes = 1000 * MB;
    heap.usedBytes = 500 * MB;
    heap.phase = GcPhase.MARK;
    Allowance allowance = new Allowance();
    for (; heap.nowNanos < 2_000_000_000; heap.nowNanos += 2_000_000) {
      forecasts.update(heap, 0);
      allowance.reset();
      policy.decide(heap, new Demand(), allowance);
    }
    assertThat(lines).singleElement().asString().contains("Mark. Expected Live: 100M, Free: 500M");
    assertThat(budget.balance() - setup.budgetUnits()).isEqualTo(100 * MB);
  }
}
