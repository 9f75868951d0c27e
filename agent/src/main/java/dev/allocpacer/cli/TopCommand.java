package dev.allocpacer.cli;

import dev.allocpacer.report.JsonReport;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.state.Reply;
import dev.allocpacer.state.Request;
import dev.allocpacer.state.StateFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
    name = "top",
    description = {
      "Shows live who allocates and who waits.",
      "Press q to leave. When piped, it prints one plain frame."
    })
final class TopCommand extends Subcommand {
  private static final Duration REFRESH = Duration.ofSeconds(1);
  private static final Duration PATIENCE = Duration.ofSeconds(2);

  /** The summary, a heading and a few allocators. */
  private static final int MIN_FRAME_LINES = 12;

  private final Path jar;

  @Mixin private StateFiles stateFiles = new StateFiles();

  @Parameters(
      arity = "0..1",
      paramLabel = "PID",
      description = "By default, every JVM of yours that has the agent, or those in --state-dir.")
  private @Nullable Long pid;

  TopCommand(Path jar) {
    this.jar = jar;
  }

  @Override
  public void run() {
    List<RunningAgent> agents = pid == null ? all() : List.of(one(pid));
    if (!Terminal.isPresent()) {
      frames(agents, Integer.MAX_VALUE).forEach(this::print);
      return;
    }
    try (Terminal terminal = new Terminal(out())) {
      while (agents.stream().anyMatch(TopCommand::isRunning)) {
        int rows = Math.max(1, terminal.rows() - 1);
        List<String> lines = new ArrayList<>(frames(agents, rows).stream().limit(rows).toList());
        lines.add("q: quit");
        terminal.draw(lines);
        if (terminal.awaitQuit(REFRESH)) {
          return;
        }
      }
    }
    print("The agent was detached, or the JVM has ended.");
  }

  private RunningAgent one(long wanted) {
    RunningAgent agent = RunningAgent.find(wanted, stateFiles, jar);
    if (agent.stateFile() == null) {
      throw new CommandFailure(
          "JVM " + wanted + " keeps no state file, which top needs; the report command does not");
    }
    return agent;
  }

  private List<RunningAgent> all() {
    List<Path> inFolder =
        stateFiles.folder().entries().stream()
            .map(StateFolder.Entry::file)
            .map(Path::getFileName)
            .toList();
    List<RunningAgent> agents = new ArrayList<>();
    for (long candidate : KnownJvms.find().keySet()) {
      stateFiles
          .of(candidate)
          .filter(file -> !stateFiles.isFolderChosen() || inFolder.contains(file.getFileName()))
          .ifPresent(file -> agents.add(new RunningAgent(new JvmProcess(candidate), file, jar)));
    }
    if (agents.isEmpty()) {
      throw new CommandFailure("no JVM has the agent; find one with list, then run: attach PID");
    }
    return agents;
  }

  private static List<String> frames(List<RunningAgent> agents, int rows) {
    List<String> lines = new ArrayList<>();
    for (RunningAgent agent : agents) {
      if (!lines.isEmpty()) {
        lines.add("");
      }
      try {
        // With several JVMs on the screen, none is asked: each slow one would hold up the rest.
        Snapshot now = agents.size() == 1 ? freshest(agent) : published(agent);
        long ageMillis = System.currentTimeMillis() - now.jvm().startEpochMillis() - now.atMillis();
        lines.addAll(
            TopFrame.render(now, ageMillis, Math.max(MIN_FRAME_LINES, rows / agents.size())));
      } catch (CommandFailure unreadable) {
        if (isRunning(agent) && agents.size() == 1) {
          throw unreadable;
        }
        lines.add("JVM " + agent.jvm().pid() + "  has no readable state file");
      }
    }
    return lines;
  }

  /** An idle agent publishes seldom, so it is asked. One that is stalled has its file read. */
  private static Snapshot freshest(RunningAgent agent) {
    Optional<Reply> reply;
    try {
      reply = agent.post(Request.of(Request.SNAPSHOT, ""), PATIENCE);
    } catch (TimeoutException stalled) {
      reply = Optional.empty();
    }
    return reply
        .filter(answer -> answer.status() == Reply.DONE)
        .map(answer -> JsonReport.parse(answer.report()))
        .orElseGet(() -> published(agent));
  }

  private static Snapshot published(RunningAgent agent) {
    return SavedReports.read(Objects.requireNonNull(agent.stateFile()));
  }

  private static boolean isRunning(RunningAgent agent) {
    return JvmProcess.isAlive(agent.jvm().pid())
        && Files.exists(Objects.requireNonNull(agent.stateFile()));
  }
}
