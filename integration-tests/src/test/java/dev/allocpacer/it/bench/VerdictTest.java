package dev.allocpacer.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VerdictTest {
  @ParameterizedTest
  @CsvSource({
    // Unpaced p99s, paced p99, share of the throughput kept
    "100,         50,  40, HALVES",
    "100,         51,  94, LESS_WORK",
    "100,         109, 95, HARMLESS",
    "100,         111, 100, SLOWER",
    "90 100 150,  149, 100, HARMLESS",
    "90 100 150,  151, 100, SLOWER",
    "25,          60,  95, HARMLESS",
    "25,          1,   94, LESS_WORK",
    "0,           0,   96, LESS_WORK",
    "0,           0,   97, HARMLESS"
  })
  void theP99HalvesOrNothingIsLost(
      String unpacedP99s, double pacedP99, double kept, Verdict expected) {
    Row unpaced =
        new Row(
            Stream.of(unpacedP99s.split(" "))
                .map(p99 -> run(figures(Double.parseDouble(p99), 100, 0)))
                .toList());
    assertThat(Verdict.judge(unpaced, row(figures(pacedP99, kept, 0)))).isEqualTo(expected);
  }

  @Test
  void aLowP99DoesNotExcuseErrorsOrACrashThatOnlyTheAgentBrings() {
    Row unpaced = row(figures(100, 100, 0));
    assertThat(Verdict.judge(unpaced, row(figures(1, 100, 1)))).isEqualTo(Verdict.NEW_ERRORS);
    assertThat(Verdict.judge(unpaced, row(null))).isEqualTo(Verdict.RUN_FAILED);
    assertThat(Verdict.judge(row(null), unpaced).holds()).isTrue();
  }

  private static Figures figures(double p99, double throughput, long errors) {
    return new Figures(p99, throughput, 0, 0, 0, 0, null, null, errors, null);
  }

  private static Row row(@Nullable Figures figures) {
    return new Row(List.of(run(figures)));
  }

  private static Run run(@Nullable Figures figures) {
    return new Run("noisy", "25 zgc", "paced", "a", "folder", figures);
  }
}
