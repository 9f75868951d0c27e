package dev.allocpacer.cli.demo;

import dev.allocpacer.log.Text;
import dev.allocpacer.report.JsonReport;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Runs {@link DemoApplication} without and with the agent. Progress goes to stderr. */
@Command(
    name = "demo",
    description = "Runs a noisy-neighbour workload without and with the agent, and compares them.")
public final class DemoCommand implements Callable<Integer> {
  private static final int WARM_UP_SECONDS = 3;
  private static final int MOST_SECONDS = 600;
  private static final int HEAP_MB = 640;
  private static final String REPORT = "report.json";

  private final Path jar;

  @Spec
  @SuppressWarnings("NullAway.Init")
  private CommandSpec spec;

  @Option(
      names = "--seconds",
      paramLabel = "N",
      description = "How long to measure each run. Default: ${DEFAULT-VALUE}.")
  private int seconds = 10;

  public DemoCommand(Path jar) {
    this.jar = jar;
  }

  @Override
  public Integer call() {
    if (seconds < 1 || seconds > MOST_SECONDS) {
      throw new ParameterException(
          spec.commandLine(), "--seconds must be from 1 to " + MOST_SECONDS + ", not " + seconds);
    }
    progress(
        "%s batch threads allocate flat out while one thread serves %s light requests a second."
            .formatted(DemoApplication.BATCH_THREADS, DemoApplication.REQUESTS_PER_SECOND));
    progress(
        "Java %s, ZGC, a heap of %s MB. Two runs of about %s s each."
            .formatted(Runtime.version().feature(), HEAP_MB, WARM_UP_SECONDS + seconds + 1));
    try (DemoFolder folder = new DemoFolder()) {
      folder.fill(jar);
      Measurement alone = run(folder, "Without the agent", List.of());
      String agent = "-javaagent:" + DemoFolder.AGENT + "=state-dir=none,report=" + REPORT;
      Measurement paced = run(folder, "With the agent", List.of(agent));
      progress("");
      PrintWriter out = spec.commandLine().getOut();
      out.print(
          Comparison.render(alone, paced, JsonReport.parse(folder.read(REPORT)).allocators()));
      out.flush();
      return ExitCode.OK;
    } catch (IOException e) {
      progress("allocpacer: the demo could not run: " + e);
      return ExitCode.SOFTWARE;
    }
  }

  private Measurement run(DemoFolder folder, String title, List<String> agent) throws IOException {
    progress("");
    progress(title + ", the slowest request of each second:");
    List<String> arguments = new ArrayList<>(agent);
    arguments.addAll(List.of("-XX:+UseZGC", "-Xms" + HEAP_MB + "m", "-Xmx" + HEAP_MB + "m"));
    arguments.addAll(List.of("-XX:+AlwaysPreTouch", "-Xlog:gc", "-cp", "."));
    arguments.addAll(List.of(DemoApplication.class.getName(), "" + WARM_UP_SECONDS, "" + seconds));
    Process process = folder.startJava(arguments);
    Measurement measurement = null;
    int second = -WARM_UP_SECONDS;
    long stalls = 0;
    try (BufferedReader lines = process.inputReader()) {
      for (String line; (line = lines.readLine()) != null; ) {
        if (line.startsWith(DemoApplication.SECOND)) {
          showSecond(
              ++second, Long.parseLong(line.substring(DemoApplication.SECOND.length())) / 1e6);
        } else if (line.equals(DemoApplication.MEASURING)) {
          stalls = 0;
        } else if (line.startsWith(DemoApplication.RESULT)) {
          measurement = Measurement.parse(line.substring(DemoApplication.RESULT.length()), stalls);
        } else if (line.contains("] Allocation Stall (")) {
          stalls++;
        } else if (!line.contains("][info]") && !line.contains("][info ")) {
          progress("  " + line);
        }
      }
    }
    int exitCode = process.onExit().join().exitValue();
    if (measurement == null) {
      throw new IOException(
          "its JVM, which needs ZGC and 1 GB of memory, ended early with exit code " + exitCode);
    }
    return measurement;
  }

  /** The bar grows by four marks each time that the latency doubles, from a quarter of 1 ms. */
  private void showSecond(int second, double slowestMillis) {
    int marks = (int) Math.max(1, 4 * Math.log(slowestMillis * 4) / Math.log(2));
    String when = second > 0 ? second + "/" + seconds : "warm-up";
    progress(
        String.format(Locale.ROOT, "%9s %,9.1f ms  %s", when, slowestMillis, "#".repeat(marks)));
  }

  private void progress(String line) {
    PrintWriter err = spec.commandLine().getErr();
    err.println(Text.printable(line));
    err.flush();
  }
}
