package dev.allocpacer.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigFileTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mode=observe\nprotect=b\u00fcro-*;\u6279\u91cf\n",
        "\ufeffmode=observe\r\nprotect=b\u00fcro-*;\u6279\u91cf\r\n",
        "# a comment\rMode : \"observe\" \rprotect b\u00fcro-*\rprotect=\u6279\u91cf,",
        "ALLOCPACER_MODE=observe,\nallocpacer.protect=b\\u00fcro-*, \\\n   \u6279\u91cf\n\u00a0\n"
      })
  void everyWayOfSavingTheFileMeansTheSame(String text) throws IOException {
    assertThat(read(text))
        .isEqualTo(Settings.parse("mode=observe,protect=b\u00fcro-*;\u6279\u91cf"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"C:\\temp\\new.html", "C:\\users\\r.json", "\\\\host\\share\\r.txt"})
  void aWindowsPathMayBeWrittenPlainlyOrAsJavaStoresIt(String path) throws IOException {
    Properties properties = new Properties();
    properties.setProperty("report", path);
    StringWriter stored = new StringWriter();
    properties.store(stored, null);

    assertThat(read("report=" + path).reports()).containsExactly(path);
    assertThat(read(stored.toString()).reports()).containsExactly(path);
  }

  @Test
  void aFolderEndingInABackslashDoesNotSwallowTheNextLine() throws IOException {
    assertThat(read("state-dir=C:\\temp\\\r\nmode=off").mode()).isEqualTo(Mode.OFF);
  }

  @Test
  void aFileThatCannotBeUsedIsNamedWithTheCause() throws IOException {
    assertThatThrownBy(() -> read("#".repeat((1 << 20) + 1))).hasMessageContaining("than 1 MB");
    assertThatThrownBy(() -> read("mod=off")).hasMessageContainingAll("mod=off in", "mean mode?");
    assertThatThrownBy(() -> read("protect=a # why")).hasMessageContaining("a line of its own");
    assertThatThrownBy(() -> read("config=b")).hasMessageContaining("cannot name another");
    assertThatThrownBy(() -> Settings.parse("config=" + folder))
        .hasMessageContaining("not a regular file");
    assertThatThrownBy(() -> Settings.parse("config=" + folder.resolve("absent")))
        .hasMessageContaining("no such file");
    Path wide = Files.writeString(folder.resolve("wide"), "mode=off", StandardCharsets.UTF_16);
    assertThatThrownBy(() -> Settings.parse("config=" + wide)).hasMessageContaining("as UTF-8");
  }

  private Settings read(String text) throws IOException {
    return Settings.parse("config=" + Files.writeString(folder.resolve("a.properties"), text));
  }
}
