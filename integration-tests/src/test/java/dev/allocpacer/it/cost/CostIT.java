package dev.allocpacer.it.cost;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import java.util.List;
import org.junit.jupiter.api.Test;

class CostIT {
  @Test
  void aSampleIsItsMedianAndHalfItsInterquartileRange() {
    Sample sample = new Sample();
    List.of(50.0, 10.0, 1000.0, 20.0, 30.0).forEach(sample::add);
    assertThat(sample.describe(0)).isEqualTo("30 +- 15");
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
