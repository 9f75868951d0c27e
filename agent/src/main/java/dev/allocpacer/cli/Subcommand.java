package dev.allocpacer.cli;

import dev.allocpacer.log.Text;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A command that prints its results to stdout and everything else to stderr. */
abstract class Subcommand implements Runnable {
  @Spec private @Nullable CommandSpec spec;

  final PrintWriter out() {
    return commandLine().getOut();
  }

  /** Prints a line that may hold the text of others. */
  final void print(String line) {
    out().println(Text.printable(line));
  }

  final void warn(String line) {
    Cli.say(commandLine().getErr(), line);
  }

  /** Does work that depends on another JVM, and says so on stderr if it takes long. */
  final <T> T awaitJvm(long pid, String toDo, Supplier<T> work) {
    return Progress.during("JVM " + pid + " to " + toDo, this::warn, work);
  }

  private CommandLine commandLine() {
    return Objects.requireNonNull(spec).commandLine();
  }
}
