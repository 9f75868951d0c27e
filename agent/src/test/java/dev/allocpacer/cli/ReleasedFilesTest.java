package dev.allocpacer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.allocpacer.report.JsonReport;
import dev.allocpacer.report.ReportFormat;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.state.StateFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that releases wrote. They are never regenerated: each release adds its own. */
class ReleasedFilesTest {
  @ParameterizedTest
  @CsvSource({
    "cli/format-1.state, job-#",
    "cli/release-0.2.0.state, GET /export",
    "report/release-0.2.0.json, GET /export"
  })
  void everyValueIsReadAndEveryFormatRenders(String name, String culprit) throws IOException {
    Path file = Path.of("src/test/resources/dev/allocpacer", name);
    String saved =
        name.endsWith(".json")
            ? Files.readString(file)
            : StateFormat.decode(Files.readAllBytes(file));

    Snapshot read = SavedReports.read(file);

    assertThat(valuesOf(JsonReport.render(read))).containsAllEntriesOf(valuesOf(saved));
    assertThat(ReportFormat.values())
        .allSatisfy(format -> assertThat(format.render(read)).contains(culprit));
  }

  private static Map<String, Object> valuesOf(String json) throws IOException {
    Map<String, Object> byPath = new HashMap<>();
    collect("", JSON.std.anyFrom(json), byPath);
    return byPath;
  }

  private static void collect(String path, Object value, Map<String, Object> byPath) {
    if (value instanceof Map<?, ?> fields) {
      fields.forEach((key, field) -> collect(path + "/" + key, field, byPath));
    } else if (value instanceof List<?> rows) {
      for (int i = 0; i < rows.size(); i++) {
        collect(path + "/" + i, rows.get(i), byPath);
      }
    } else {
      byPath.put(path, value);
    }
  }
}
