package dev.allocpacer.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Locale;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ReportFormatTest {
  @ParameterizedTest
  @CsvSource({"a.json, JSON", "A.JSON, JSON", "a.html, HTML", "a.htm, HTML", "a.json.txt, TEXT"})
  void theEndingOfTheNameChoosesTheFormat(String name, ReportFormat format) {
    assertThat(ReportFormat.forFile(name)).isEqualTo(format);
  }

  @ParameterizedTest
  @EnumSource
  void theLocaleChangesNothing(ReportFormat format) {
    Locale original = Locale.getDefault();
    String expected = format.render(new Example().snapshot());
    try {
      for (String tag : List.of("de-DE", "tr-TR", "ar-EG-u-nu-arab")) {
        Locale.setDefault(Locale.forLanguageTag(tag));
        assertThat(format.render(new Example().snapshot())).isEqualTo(expected);
      }
    } finally {
      Locale.setDefault(original);
    }
  }

  @ParameterizedTest
  @EnumSource
  void noNumberIsEverNanOrInfinite(ReportFormat format) {
    for (double odd : new double[] {Double.NaN, 1 / 0.0, -1 / 0.0, 0, -1, Double.MAX_VALUE}) {
      Example example = new Example();
      example.rate = odd;
      example.waitedMillis = odd;
      example.wouldWaitMillis = odd;

      assertThat(format.render(example.live(second -> 0).snapshot()))
          .doesNotContain("NaN", "Infinity");
    }
  }
}
