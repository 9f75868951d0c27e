package dev.allocpacer.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class OptionsPageTest {
  private static final Path PAGE = Path.of("..", "docs", "options.md");
  private static final String HEADING =
      "| Option | Value | Default | `set` | Meaning |\n|---|---|---|---|---|\n";

  @Test
  void theReferencePageHoldsTheDeclaredOptions() throws IOException {
    String page = Files.readString(PAGE).replace("\r\n", "\n");
    int start = page.indexOf(HEADING);
    String current =
        page.substring(0, start) + table() + page.substring(page.indexOf("\n\n", start) + 1);
    if (Boolean.getBoolean("updateDocs")) {
      Files.writeString(PAGE, current);
    } else {
      assertThat(page).as("run this test with -DupdateDocs=true").isEqualTo(current);
    }
  }

  private static String table() {
    StringBuilder table = new StringBuilder(HEADING);
    for (Option option : Option.values()) {
      table.append(
          "| `%s` | `%s`%s | %s | %s | %s. |\n"
              .formatted(
                  option.key(),
                  option.valueLabel().replace("|", "`, `"),
                  option.isList() ? ", a list" : "",
                  option.defaultValue() == null ? "" : "`" + option.defaultValue() + "`",
                  option.isSettable() ? "yes" : "",
                  option.meaning()));
    }
    return table.toString();
  }
}
