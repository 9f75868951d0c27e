package dev.allocpacer.it.cost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class CostIT {
  @Test
  void aSampleIsItsMedianAndHalfItsInterquartileRange() {
    assertThat(of(50, 10, 1000, 20, 30).describe(0)).isEqualTo("30 +- 15");
  }

  @Test
  void samplesAreComparedRoundByRoundAndAFailedRoundIsLeftOut() {
    Sample drifting = of(10, 20, 40, 80);
    assertThat(of(11, 22, Double.NaN, 88).relativeTo(drifting).describe(2))
        .isEqualTo("1.10 +- 0.00");
    assertThat(of(Double.NaN).minus(drifting).describe(0)).isEqualTo("fails");
    assertThat(Sample.geometricMean(List.of(of(2, 1), of(8, 16))).describe(1))
        .isEqualTo("4.0 +- 0.0");
  }

  @Test
  void aSpeedIsReachedInTheMiddleOfTheFirstThreeSecondsThatAverageIt() {
    int[] answers = {10, 100, 10, 50, 80, 90, 100, 100, 100, 110, 90, 100};
    assertThat(WarmUp.fullSpeed(answers)).isEqualTo(100);
    assertThat(WarmUp.secondsToReach(90, answers)).isEqualTo(5.5);
  }

  private static Sample of(double... rounds) {
    Sample sample = new Sample();
    Arrays.stream(rounds).forEach(sample::add);
    return sample;
  }

  @Test
  void theThroughputTableComparesAProgramWithAndWithoutTheAgent() {
    int release = Jdk.newest().version();
    String arguments =
        "throughput -n 1 --seconds 0.1 --programs bare --sides idle --jdks " + release;
    String table =
        Fork.on(Jdk.newest())
            .libraries("picocli", "jackson-{core,databind,annotations}")
            .main(Cost.class, arguments.split(" "))
            .run()
            .succeeded()
            .stdout();
    assertThat(table.lines().skip(2))
        .singleElement()
        .asString()
        .matches("\\| " + release + " \\| bare( \\| [\\d,.]+ \\+- 0\\.0+){2} \\|");
  }
}
