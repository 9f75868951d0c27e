package dev.allocpacer.cli.demo;

import dev.allocpacer.log.Text;
import dev.allocpacer.report.JsonReport;
import dev.allocpacer.snapshot.Allocator;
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

/** Runs each {@link Scenario} without and with the agent. Progress goes to stderr. */
@Command(
    name = "demo",
    description = "Runs a stampede and a noisy neighbour without and with the agent, and compares.")
public final class DemoCommand implements Callable<Integer> {
  private static final int MAX_SECONDS = 600;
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
    if (seconds < 1 || seconds > MAX_SECONDS) {
      throw new ParameterException(
          spec.commandLine(), "--seconds must be from 1 to " + MAX_SECONDS + ", not " + seconds);
    }
    try (DemoFolder folder = new DemoFolder()) {
      folder.fill(jar);
      for (Scenario scenario : Scenario.ALL) {
        compare(scenario, folder);
      }
      return ExitCode.OK;
    } catch (IOException e) {
      progress("allocpacer: the demo could not run: " + e);
      return ExitCode.SOFTWARE;
    }
  }

  private void compare(Scenario scenario, DemoFolder folder) throws IOException {
    progress(scenario.title() + ", on Java " + Runtime.version().feature() + ".");
    progress(scenario.story());
    progress("Two runs of about " + (scenario.warmUpSeconds() + seconds + 1) + " s each.");
    Measurement alone = run(scenario, folder, "Without the agent", List.of());
    String agent = "-javaagent:" + DemoFolder.AGENT + "=state-dir=none,report=" + REPORT;
    Measurement paced = run(scenario, folder, "With the agent", List.of(agent));
    progress("");
    // Only the noisy neighbour's threads have pools of their own.
    List<Allocator> allocators =
        scenario.equals(Scenario.STAMPEDE)
            ? List.of()
            : JsonReport.parse(folder.read(REPORT)).allocators();
    PrintWriter out = spec.commandLine().getOut();
    out.println(Comparison.render(scenario, alone, paced, allocators));
    out.flush();
  }

  private Measurement run(Scenario scenario, DemoFolder folder, String title, List<String> agent)
      throws IOException {
    progress("");
    progress(title + ", the slowest request of each second:");
    List<String> arguments = new ArrayList<>(agent);
    arguments.addAll(scenario.flags());
    arguments.addAll(List.of("-Xlog:gc", "-cp", ".", scenario.application().getName()));
    arguments.addAll(List.of("" + scenario.warmUpSeconds(), "" + seconds));
    Process process = folder.startJava(arguments);
    Measurement measurement = null;
    int second = -scenario.warmUpSeconds();
    long setbacks = 0;
    try (BufferedReader lines = process.inputReader()) {
      for (String line; (line = lines.readLine()) != null; ) {
        if (line.startsWith(DemoApplication.SECOND)) {
          showSecond(
              ++second, Long.parseLong(line.substring(DemoApplication.SECOND.length())) / 1e6);
        } else if (line.equals(DemoApplication.MEASURING)) {
          setbacks = 0;
        } else if (line.startsWith(DemoApplication.RESULT)) {
          measurement =
              Measurement.parse(line.substring(DemoApplication.RESULT.length()), setbacks);
        } else if (line.matches(scenario.setbackLine())) {
          setbacks++;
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
