package dev.allocpacer.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.report.JsonReport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LastWordsTest {
  @ParameterizedTest
  @CsvSource({
    "release-0.2.0.json, '; no culprit is known, but the largest tasks belonged to GET /export'",
    "format-1.json, '; no culprit is known'"
  })
  void withoutACulpritTheLargestTasksAreNamedIfThereWereAny(String report, String clue)
      throws IOException {
    Path file = Path.of("src/test/resources/dev/allocpacer/report", report);

    assertThat(LastWords.clueIn(JsonReport.parse(Files.readString(file)))).isEqualTo(clue);
  }
}
