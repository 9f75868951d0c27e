package dev.allocpacer.cli;

import dev.allocpacer.config.Options;
import dev.allocpacer.report.JsonReport;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.state.Reply;
import dev.allocpacer.state.Request;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "set",
    description = {
      "Changes options of a running agent.",
      "One bad value changes nothing. A list is replaced whole; none empties it."
    })
final class SetCommand extends Subcommand {
  private final Path jar;

  @Mixin private StateFiles stateFiles = new StateFiles();

  @Parameters(index = "0", paramLabel = "PID", description = "As the list command shows it.")
  private long pid;

  @Parameters(
      index = "1..*",
      arity = "1..*",
      paramLabel = "key=value",
      completionCandidates = OptionHelp.Candidates.class,
      description = "The options to change.")
  private List<String> changes = new ArrayList<>();

  SetCommand(Path jar) {
    this.jar = jar;
  }

  @Override
  public void run() {
    String arguments = Options.join(changes);
    Options.parse("").with(List.of(arguments));
    Reply reply =
        awaitJvm(
            pid,
            "take the options",
            () -> RunningAgent.find(pid, stateFiles, jar).ask(Request.SET, arguments));
    Snapshot now = JsonReport.parse(reply.report());
    print(
        "Set %s on JVM %d: mode %s, policy %s."
            .formatted(arguments, pid, now.mode(), now.policy()));
    if (now.status().state().equals("failed")) {
      warn("the agent has failed and paces nobody (" + now.status().reason() + "); detach it");
    }
  }
}
