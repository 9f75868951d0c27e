package dev.allocpacer.cli;

import dev.allocpacer.log.Text;
import java.io.PrintWriter;
import java.util.Objects;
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

  private CommandLine commandLine() {
    return Objects.requireNonNull(spec).commandLine();
  }
}
