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
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "attach",
    description = {
      "Loads the agent into a running JVM.",
      "Begin with mode=observe to see who would wait. The JVM resolves paths in the options from"
          + " its own working folder."
    })
final class AttachCommand extends Subcommand {
  private final Path jar;

  @Parameters(index = "0", paramLabel = "PID", description = "As the list command shows it.")
  private long pid;

  @Parameters(
      index = "1..*",
      paramLabel = "key=value",
      completionCandidates = OptionHelp.Candidates.class,
      description = "Agent options.")
  private List<String> options = new ArrayList<>();

  @Option(
      names = "--force",
      description =
          "Loads it even into a JVM that looks too full for it, at the risk of an"
              + " OutOfMemoryError there.")
  private boolean force;

  AttachCommand(Path jar) {
    this.jar = jar;
  }

  @Override
  public void run() {
    String arguments = Options.join(options);
    Options.check(arguments);
    Reply reply = awaitJvm(pid, "start the agent", () -> attach(arguments));
    reply.lines().forEach(this::warn);
    if (!reply.report().isEmpty()) {
      Snapshot now = JsonReport.parse(reply.report());
      print(
          "Attached to JVM %d (%s, %s): mode %s, policy %s."
              .formatted(pid, now.jvm().application(), now.collector(), now.mode(), now.policy()));
    }
  }

  private Reply attach(String arguments) {
    JvmProcess jvm = JvmProcess.require(pid);
    // Asking the JVM would run its code before the agent has seen to room for that.
    if (new StateFiles().of(pid).isPresent()) {
      throw new CommandFailure(
          "the agent is already attached to JVM " + pid + "; change options with set, or detach");
    }
    Request request = Request.of(force ? Request.FORCE_ATTACH : Request.ATTACH, arguments);
    return RunningAgent.accepted(jvm, AttachApi.load(jvm, jar, request));
  }
}
