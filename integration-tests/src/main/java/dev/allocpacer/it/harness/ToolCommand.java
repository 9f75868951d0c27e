package dev.allocpacer.it.harness;

import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** A command for developers. It exits with 2 on an {@link IllegalArgumentException}, a misuse. */
public abstract class ToolCommand implements Callable<Integer> {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  protected final void runAndExit(String[] args) {
    System.exit(
        new CommandLine(this)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExecutionExceptionHandler(
                (fault, command, parsed) -> {
                  boolean misuse = fault instanceof IllegalArgumentException;
                  System.err.println(misuse ? fault.getMessage() : fault);
                  return misuse ? 2 : 1;
                })
            .execute(args));
  }
}
