package dev.allocpacer.cli;

import dev.allocpacer.report.JsonReport;
import dev.allocpacer.report.TextReport;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.state.Request;
import dev.allocpacer.state.StateFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "report",
    description = "Prints the report of a running JVM, of one that was killed, or of a file.")
final class ReportCommand extends Subcommand {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private final Path jar;

  @Mixin private StateFiles stateFiles = new StateFiles();

  @Parameters(paramLabel = "PID|FILE", description = "A pid, a state file or a JSON report.")
  private Path source = Path.of("");

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Writes it here instead; .json and .html choose those formats.")
  private @Nullable Path output;

  ReportCommand(Path jar) {
    this.jar = jar;
  }

  @Override
  public void run() {
    Snapshot snapshot =
        source.toString().matches("\\d{1,18}")
            ? of(Long.parseLong(source.toString()))
            : SavedReports.read(source);
    if (output == null) {
      out().print(TextReport.render(snapshot));
    } else {
      SavedReports.write(snapshot, output);
      print("Wrote " + output.toAbsolutePath());
    }
  }

  private Snapshot of(long pid) {
    if (!JvmProcess.isAlive(pid)) {
      return leftBy(pid);
    }
    return awaitJvm(pid, "report", () -> askFor(pid));
  }

  private Snapshot askFor(long pid) {
    RunningAgent agent = RunningAgent.find(pid, stateFiles, jar);
    try {
      return JsonReport.parse(agent.ask(Request.SNAPSHOT, "", PATIENCE).report());
    } catch (TimeoutException e) {
      Path published = Objects.requireNonNull(agent.stateFile());
      if (Files.notExists(published)) {
        throw new CommandFailure("JVM " + pid + " does not answer; " + e.getMessage(), e);
      }
      warn("JVM " + pid + " does not answer; this is the last state that it published");
      return SavedReports.read(published);
    }
  }

  private Snapshot leftBy(long pid) {
    StateFolder folder = stateFiles.folder();
    StateFolder.Entry left =
        folder
            .newestOf(pid)
            .orElseThrow(
                () ->
                    new CommandFailure(
                        "no process has pid %d, and it left no state file in %s; try --state-dir"
                            .formatted(pid, folder.path())));
    warn("JVM " + pid + " has ended; this is the last state that it published, in " + left.file());
    return SavedReports.read(left.file());
  }
}
