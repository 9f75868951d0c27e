package dev.allocpacer.cli;

import dev.allocpacer.report.Units;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.state.StateFolder;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    name = "list",
    description = "Lists your JVMs, the agent's state in each, and what killed ones left behind.")
final class ListCommand extends Subcommand {
  @Mixin private StateFiles stateFiles = new StateFiles();

  @Override
  public void run() {
    SortedMap<Long, String> jvms = KnownJvms.find();
    Columns table =
        new Columns("rlllr", "PID", "MODE", "STATE", "COLLECTOR", "WAITED", "APPLICATION");
    Set<Path> inUse = new HashSet<>();
    jvms.forEach(
        (pid, application) -> {
          Optional<Path> file = stateFiles.of(pid);
          file.ifPresent(found -> inUse.add(found.getFileName()));
          table.add(row(pid.toString(), application, file));
        });
    if (jvms.isEmpty()) {
      print("No JVM of yours is running. Another user's JVMs show only to that user and root.");
    } else {
      table.lines().forEach(this::print);
    }
    for (StateFolder.Entry entry : stateFiles.folder().entries()) {
      if (!inUse.contains(entry.file().getFileName())) {
        print("Left by a JVM that did not exit cleanly, for the report command: " + entry.file());
      }
    }
  }

  private static String[] row(String pid, String application, Optional<Path> stateFile) {
    if (stateFile.isEmpty()) {
      return new String[] {pid, "-", "-", "-", "-", application};
    }
    try {
      Snapshot state = SavedReports.read(stateFile.get());
      return new String[] {
        pid,
        state.mode(),
        state.status().state(),
        state.collector(),
        Units.millis(state.pacing().waitedMillis()),
        state.jvm().application()
      };
    } catch (CommandFailure unreadable) {
      return new String[] {pid, "?", "unreadable", "?", "?", application};
    }
  }
}
