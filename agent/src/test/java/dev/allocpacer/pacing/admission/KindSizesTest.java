package dev.allocpacer.pacing.admission;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.Collector;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KindSizesTest {
  @ParameterizedTest
  @CsvSource({"G1, 0.25", "ZGC_GENERATIONAL, 1"})
  void oneConcurrentCycleIsNoProofThatTasksHoldLittle(Collector collector, double afterOne) {
    KindSizes sizes = new KindSizes(collector);
    sizes.survived(7, 1e8, 0.25, 1);
    sizes.endCollection();
    assertThat(sizes.survival(7)).isEqualTo(afterOne);

    sizes.survived(7, 1e8, 0.25, 1);
    sizes.endCollection();
    assertThat(sizes.survival(7)).isEqualTo(0.25);
  }
}
