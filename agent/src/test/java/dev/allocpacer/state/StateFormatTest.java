package dev.allocpacer.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Arrays;
import org.junit.jupiter.api.Test;

class StateFormatTest {
  private final byte[] file = StateFormat.encode("123456789");

  @Test
  void theHeaderCarriesTheStandardCheckValueOfCrc32() {
    assertThat(new String(file, UTF_8)).isEqualTo("allocpacer-state 1 9 cbf43926\n123456789");
    assertThat(StateFormat.decode(file)).isEqualTo("123456789");
  }

  @Test
  void aFileCutAtAnyLengthIsCalledTruncated() {
    for (int length = 1; length < file.length; length++) {
      byte[] cut = Arrays.copyOf(file, length);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> StateFormat.decode(cut))
          .withMessageContaining("truncated");
    }
  }

  @Test
  void aFlippedBitInTheReportIsNoticed() {
    file[file.length - 3] ^= 1;
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StateFormat.decode(file))
        .withMessageContaining("checksum");
  }

  @Test
  void aLaterFormatAsksForALaterRelease() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> StateFormat.decode("allocpacer-state 3 whatever\n".getBytes(UTF_8)))
        .withMessageContaining("newer allocpacer");
  }
}
