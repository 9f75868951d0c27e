package dev.allocpacer.cli;

import dev.allocpacer.report.JsonReport;
import dev.allocpacer.report.TextReport;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.state.Reply;
import dev.allocpacer.state.Request;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "detach",
    description = "Stops the agent, writes its reports and restores the JVM's classes.")
final class DetachCommand extends Subcommand {
  private final Path jar;

  @Mixin private StateFiles stateFiles = new StateFiles();

  @Parameters(paramLabel = "PID", description = "As the list command shows it.")
  private long pid;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Also saves the final report here; .json and .html choose those formats.")
  private @Nullable Path output;

  DetachCommand(Path jar) {
    this.jar = jar;
  }

  @Override
  public void run() {
    Reply reply =
        awaitJvm(
            pid,
            "stop the agent and restore its classes",
            () -> RunningAgent.find(pid, stateFiles, jar).ask(Request.DETACH, ""));
    print("Detached from JVM " + pid + ".");
    reply.lines().forEach(this::print);
    if (output != null) {
      Snapshot last = JsonReport.parse(reply.report());
      try {
        SavedReports.write(last, output);
      } catch (CommandFailure unwritable) {
        // The agent is gone, so this is the only copy.
        out().print(TextReport.render(last));
        throw unwritable;
      }
      print("Wrote " + output.toAbsolutePath());
    }
  }
}
