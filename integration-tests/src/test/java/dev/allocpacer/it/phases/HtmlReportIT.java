package dev.allocpacer.it.phases;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import dev.allocpacer.it.harness.Tools;
import dev.allocpacer.it.safety.InAgentsJvm;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The reports of a paced run whose heavy thread has a hostile name. */
class HtmlReportIT {
  private static final String HOSTILE = "</script><b>\"x\"\\\n\u001b[m";
  private static final String SPELLED_OUT = "\"x\"\\" + "\\" + "u000a" + "\\" + "u001b[m";

  private static Outcome paced;
  private static Path folder;

  static final class HostileHog {
    public static void main(String[] args) throws InterruptedException {
      InAgentsJvm.awaitAgent();
      Thread hog = new Thread(HostileHog::allocate, HOSTILE);
      hog.start();
      hog.join();
    }

    /** The limit makes this take over two seconds, which gives the timeline several points. */
    private static void allocate() {
      for (int i = 0; i < 10; i++) {
        Churn.turnOver(10_000);
      }
      System.gc();
    }
  }

  @BeforeAll
  static void runPaced() {
    Fork fork = Fork.on(Jdk.newest()).gc(Gc.G1).heap("64m");
    fork.agentWithReport("limit=50MB/s", "report=report.html", "report=stderr");
    paced = fork.main(HostileHog.class).run().succeeded();
    folder = fork.folder();
  }

  @Test
  void theNameStaysTextInJsonAndOnTheTerminal() {
    assertThat(paced.report().at("/allocators/0/name").asText()).isEqualTo(HOSTILE);
    assertThat(paced.stderr()).contains("</script><b>" + SPELLED_OUT).doesNotContain("\u001b");
  }

  @Test
  void aBrowserFindsEverySectionAndTheNameAsText() {
    String dom = chromium("--dump-dom");

    assertThat(dom)
        .contains("<h2>Pacing happened", "<td>&lt;/script&gt;&lt;b&gt;" + SPELLED_OUT + "</td>")
        .containsSubsequence("id=\"timeline\"", "<svg", "</svg>", "id=\"histogram\"")
        .contains("id=\"advice\"", "id=\"allocators\"", "Churn.turnOver", "Pause Young")
        .doesNotContain("<b>", "<script");
  }

  /** The colours are the page's and the heap line's, from the style sheet. */
  @ParameterizedTest
  @CsvSource({"light, 1, f4f5f7, 2f6fde", "dark, 0, 0f131a, 6aa1ff"})
  void aBrowserPaintsThePageInEitherScheme(String scheme, int setting, String page, String heap)
      throws IOException {
    Path png = folder.resolve(scheme + ".png");

    chromium(
        "--screenshot=" + png,
        "--window-size=1200,2400",
        "--blink-settings=preferredColorScheme=" + setting);

    BufferedImage image = ImageIO.read(png.toFile());
    assertThat(image.getRGB(2, 2) & 0xffffff).isEqualTo(Integer.parseInt(page, 16));
    // The right half holds no text of that colour, only the line.
    int[] pixels = image.getRGB(700, 0, 400, image.getHeight(), null, 0, 400);
    int line = Integer.parseInt(heap, 16);
    assertThat(Arrays.stream(pixels).filter(pixel -> (pixel & 0xffffff) == line)).isNotEmpty();
  }

  private static String chromium(String... action) {
    Optional<Path> chromium = Tools.find("chromium");
    assumeTrue(chromium.isPresent(), "chromium is not on the PATH");
    List<String> command =
        new ArrayList<>(
            List.of(
                chromium.get().toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + Build.newFolder("chromium")));
    if (System.getProperty("user.name").equals("root")) {
      command.add("--no-sandbox");
    }
    command.addAll(List.of(action));
    Path page = folder.resolve("report.html");
    assertThat(Files.exists(page)).isTrue();
    command.add(page.toUri().toString());
    return Child.run(command.toArray(String[]::new)).succeeded().stdout();
  }
}
