package dev.allocpacer.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import com.fasterxml.jackson.jr.ob.JSON;
import dev.allocpacer.snapshot.Snapshot;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.RecordComponent;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonReportTest {
  private final Snapshot snapshot = Example.hostile().snapshot();
  private final String json = JsonReport.render(snapshot);

  @Test
  void everyComponentOfTheSnapshotIsAFieldOfTheSameName() throws Exception {
    Map<String, Object> fields = JSON.std.mapFrom(json);

    assertThat(fields).containsEntry("format", 1);
    assertMirrors(snapshot, fields);
  }

  private static void assertMirrors(Object value, Object parsed) throws Exception {
    if (value instanceof Record) {
      for (RecordComponent component : value.getClass().getRecordComponents()) {
        Map<?, ?> fields = (Map<?, ?>) parsed;
        assertThat(fields.containsKey(component.getName())).as(component.getName()).isTrue();
        assertMirrors(component.getAccessor().invoke(value), fields.get(component.getName()));
      }
    } else if (value instanceof List<?> list) {
      for (int i = 0; i < list.size(); i++) {
        assertMirrors(list.get(i), ((List<?>) parsed).get(i));
      }
    } else if (value instanceof Number number) {
      assertThat(((Number) parsed).doubleValue()).isEqualTo(number.doubleValue());
    } else {
      assertThat(parsed).isEqualTo(value);
    }
  }

  @Test
  void aReportReadsBackWhole() {
    assertThat(JsonReport.parse(json)).isEqualTo(snapshot);
    assertThat(JsonReport.parse("\uFEFF" + json.replace("\n", "\r\n"))).isEqualTo(snapshot);
  }

  /** The file is a released report. Never regenerate it: add another beside it. */
  @Test
  void aReportSavedInFormatOneStillReads() throws IOException {
    try (InputStream file = getClass().getResourceAsStream("format-1.json")) {
      String saved = new String(file.readAllBytes(), StandardCharsets.UTF_8);

      assertThat(JsonReport.parse(saved)).isEqualTo(new Example().snapshot());
    }
  }

  @Test
  void unknownFieldsAreIgnoredAtEveryDepth() {
    assertThat(JsonReport.parse(json.replace("{", "{\"later\": [{\"x\": null}], ")))
        .isEqualTo(snapshot);
  }

  @Test
  void hostileTextIsPlainAsciiInTheFileAndReadsBackUnchanged() {
    Example example = Example.hostile();
    example.frame = "\u009b\u202e\ud800 gr\u00f6\u00dfe";
    String text = JsonReport.render(example.snapshot());

    assertThat(text).doesNotContainPattern("[^\\n -~]");
    assertThat(JsonReport.parse(text)).isEqualTo(example.snapshot());
  }

  @Test
  void aReportCutAnywhereIsCalledCutShort() {
    for (int length = 1; length < json.stripTrailing().length(); length += length < 300 ? 1 : 37) {
      String cut = json.substring(0, length);
      assertThatIllegalArgumentException()
          .as(cut)
          .isThrownBy(() -> JsonReport.parse(cut))
          .withMessageStartingWith("the report is cut short");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ''                      | it is empty
          allocpacer report: x    | only a report saved as .json can be read back
          [1]                     | only a report saved as .json can be read back
          {"name": "package"}     | it has no format number
          {"format": 2}           | format 2, which needs a newer allocpacer
          {"format": 1}           | the field jvm is missing
          {"format": 1} {}        | more text follows its end
          {"format": 1,, "a": 10} | its JSON is malformed at line 1
          """)
  void aForeignOrNewerFileGetsAClearMessage(String text, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> JsonReport.parse(text))
        .withMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "share": 0.8 | "share": "most" | allocators[0].sites[0].share should be a number
          "share": 0.8 | "share": 1e999  | allocators[0].sites[0].share should be a finite number
          "depth": 1   | "depth": -1     | phases[1].depth should be from 0 to 32
          """)
  void aDamagedFieldIsNamedByItsPath(String good, String bad, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> JsonReport.parse(json.replace(good, bad)))
        .withMessageEndingWith(message);
  }

  @Test
  void endlessNestingIsRefusedWithAMessage() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> JsonReport.parse("{\"a\":".repeat(100_000)))
        .withMessageContaining("report");
  }
}
