package dev.allocpacer.report;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UnitsTest {
  @ParameterizedTest
  @CsvSource({"0, 0 B", "1023, 1023 B", "1048575, 1 MB", "104857600, 100 MB", "1610612736, 1.5 GB"})
  void sizesAreBinary(long bytes, String text) {
    assertThat(Units.bytes(bytes)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0 ms",
    "0.25, 250 us",
    "10, 10 ms",
    "999.9, 1 s",
    "150000, 2 min 30 s",
    "3599900, 1 h",
    "266400000, 3 d 2 h"
  })
  void timesTakeTheUnitThatFits(double millis, String text) {
    assertThat(Units.millis(millis)).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({"0, 0 %", "0.0001, <1 %", "0.5, 50 %", "0.9999, >99 %", "1, 100 %"})
  void onlyNoneAndAllReadAsZeroAndAHundredPercent(double share, String text) {
    assertThat(Units.percent(share)).isEqualTo(text);
  }
}
