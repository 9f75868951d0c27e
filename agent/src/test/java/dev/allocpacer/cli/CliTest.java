package dev.allocpacer.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.allocpacer.config.Option;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.RandomAccessFile;
import java.io.StringWriter;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CliTest {
  /** Written by the first release. It is never regenerated: later releases must read it. */
  static final Path FORMAT_1 = Path.of("src/test/resources/dev/allocpacer/cli/format-1.state");

  @TempDir Path folder;

  private record Result(int status, String out, String err) {}

  @Test
  void aStateFileOfTheFirstFormatIsRead() {
    assertThat(run("report", FORMAT_1.toString()).out()).contains("ALLOCATION PACING:", "job-#");
    assertThat(SavedReports.read(FORMAT_1).pacing().waits()).isEqualTo(797);
  }

  @Test
  void aSavedJsonReportGivesTheSameTextAsItsStateFile() {
    String json = folder.resolve("r.json").toString();
    assertThat(run("report", FORMAT_1.toString(), "-o", json).status()).isZero();
    assertThat(run("report", json)).isEqualTo(run("report", FORMAT_1.toString()));
  }

  @Test
  void aTruncatedForeignOrMissingFileIsOneLineThatNamesIt() throws IOException {
    Path file = folder.resolve("some.state");
    assertFails(run("report", file.toString()), 1, "some.state: no such file");
    Files.write(file, Arrays.copyOf(Files.readAllBytes(FORMAT_1), 500));
    assertFails(run("report", file.toString()), 1, "some.state: the state file is truncated");
    Files.write(file, new byte[] {'P', 'K', 3, 4, -1});
    assertFails(run("report", file.toString()), 1, "neither a state file nor a JSON report");
    Files.write(file, new byte[0]);
    assertFails(run("report", file.toString()), 1, "is empty");
  }

  @Test
  void aHugeFileIsTurnedDownByItsSize() throws IOException {
    Path file = Files.writeString(folder.resolve("dump.json"), "{");
    try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength(1 << 30);
    }
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();

    assertThatThrownBy(() -> SavedReports.read(file)).hasMessageContaining("neither a state file");
    assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(8 << 20);
  }

  @Test
  void aSocketThatCannotBeReachedGetsAdviceThatFits() {
    assertThat(AttachApi.socketObstacle(21, true, false)).contains("another /tmp");
    assertThat(AttachApi.socketObstacle(25, true, false)).isNull();
    assertThat(AttachApi.socketObstacle(25, false, true)).contains("read-only /tmp");
    assertThat(AttachApi.socketObstacle(17, false, false)).isNull();
  }

  @Test
  void aCommandThatTakesLongSaysWhatItWaitsFor() {
    CompletableFuture<String> line = new CompletableFuture<>();

    String said =
        Progress.during(
            "JVM 7 to report", line::complete, () -> line.orTimeout(1, TimeUnit.MINUTES).join());

    assertThat(said).matches("waiting for JVM 7 to report \\([1-9]\\d* s\\)");
  }

  /** No process can have this pid, so nothing is ever sent. */
  @ParameterizedTest
  @CsvSource({
    "attach, 2, PID",
    "attach abc, 2, 'abc'",
    "attach 99999999 mod=observe, 2, did you mean mode?",
    "attach 99999999, 1, no process has pid 99999999",
    "set 99999999, 2, key=value",
    "set 99999999 jmx=true, 2, cannot change",
    "detach 99999999, 1, no process",
    "top 99999999, 1, no process",
    "report 99999999, 1, left no state file"
  })
  void aMistakeIsOneLineWithItsExitStatus(String words, int status, String says) {
    assertFails(run(words.split(" ")), status, says);
  }

  @Test
  void noCommandOrAnUnknownOneIsWrongUsage() {
    assertThat(run().status()).isEqualTo(2);
    assertThat(run("atach").status()).isEqualTo(2);
    assertThat(run("atach").err()).contains("allocpacer attach");
  }

  @Test
  void theHelpHasEveryOptionAndThatOfSetOnlyThoseItTakes() {
    String all = run("--help").out();
    String settable = run("set", "--help").out();
    for (Option option : Option.values()) {
      String row = "  " + option.key() + "=";
      assertThat(all).contains(row);
      assertThat(settable.contains(row)).as(row).isEqualTo(option.isSettable());
    }
    assertThat(all).contains("%p").doesNotContain("%%");
  }

  /** Those of releases 0.1.0 and 0.2.0. Rows are never changed or removed. */
  @ParameterizedTest
  @CsvSource({
    "demo, --seconds",
    "list, --state-dir",
    "attach, PID",
    "set, PID",
    "detach, '-o, --output'",
    "top, --state-dir",
    "report, '-o, --output'",
    "report, --state-dir",
    "completion, --help"
  })
  void aReleasedCommandKeepsItsArguments(String command, String argument) {
    Result help = run(command, "--help");

    assertThat(help.status()).isZero();
    assertThat(help.out()).contains("allocpacer " + command, argument);
  }

  @Test
  void theCompletionScriptOffersCommandsAndOptions() {
    assertThat(run("completion").out()).contains("complete -F", "detach", "mode=observe");
  }

  private static void assertFails(Result result, int status, String says) {
    assertThat(result.status()).isEqualTo(status);
    assertThat(result.out()).isEmpty();
    assertThat(result.err().lines()).singleElement().asString().contains(says);
  }

  private static Result run(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int status = Cli.run(args, Path.of("absent.jar"), new PrintWriter(out), new PrintWriter(err));
    return new Result(status, out.toString(), err.toString());
  }
}
