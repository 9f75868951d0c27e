package dev.allocpacer.cli;

import dev.allocpacer.config.Options;
import dev.allocpacer.config.Settings;
import dev.allocpacer.state.StateFolder;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Finds state files, without disturbing any JVM. Commands mix it in for its option. */
final class StateFiles {
  @Option(
      names = "--state-dir",
      paramLabel = "DIR",
      description =
          "The agent's state-dir, if it is not the default. On Linux a running agent is found"
              + " without it.")
  private @Nullable Path chosen;

  boolean isFolderChosen() {
    return chosen != null;
  }

  /** The option, or else the folder that an agent would use in this environment. */
  StateFolder folder() {
    Path folder =
        chosen != null
            ? chosen
            : Options.read("", System.getProperties(), System.getenv()).settings().stateDir();
    return new StateFolder(
        folder != null ? folder : Objects.requireNonNull(Settings.defaults().stateDir()));
  }

  /** Returns the file of the agent that is running in a live process. */
  Optional<Path> of(long pid) {
    if (Proc.isAvailable()) {
      return new Proc(pid).openStateFile();
    }
    Instant started =
        ProcessHandle.of(pid).flatMap(process -> process.info().startInstant()).orElse(Instant.MAX);
    return folder()
        .newestOf(pid)
        .filter(entry -> entry.modified().isAfter(started))
        .map(StateFolder.Entry::file);
  }
}
