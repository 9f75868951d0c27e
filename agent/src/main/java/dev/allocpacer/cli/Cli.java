package dev.allocpacer.cli;

import dev.allocpacer.cli.demo.DemoCommand;
import dev.allocpacer.config.BadOptionException;
import dev.allocpacer.config.Option;
import dev.allocpacer.log.Text;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The command line's root. */
@Command(
    name = "allocpacer",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    usageHelpAutoWidth = true)
public final class Cli {
  private Cli() {}

  /** Called by the launcher. Returns the exit status. */
  public static int run(String[] args, Path jar) {
    return run(
        args,
        jar,
        new PrintWriter(System.out, true, StandardCharsets.UTF_8),
        new PrintWriter(System.err, true, StandardCharsets.UTF_8));
  }

  static int run(String[] args, Path jar, PrintWriter out, PrintWriter err) {
    CommandLine commands = commands(jar).setOut(out).setErr(err);
    try {
      if (args.length == 0) {
        commands.usage(err);
        return ExitCode.USAGE;
      }
      return commands.execute(args);
    } finally {
      out.flush();
      err.flush();
    }
  }

  private static CommandLine commands(Path jar) {
    CommandLine root = new CommandLine(new Cli());
    root.getCommandSpec()
        .version("allocpacer " + Cli.class.getPackage().getImplementationVersion());
    root.addSubcommand(new DemoCommand(jar))
        .addSubcommand(new ListCommand())
        .addSubcommand(new AttachCommand(jar))
        .addSubcommand(new SetCommand(jar))
        .addSubcommand(new DetachCommand(jar))
        .addSubcommand(new TopCommand(jar))
        .addSubcommand(new ReportCommand(jar))
        .addSubcommand(
            new CommandLine(new AutoComplete.GenerateCompletion()).setCommandName("completion"))
        .addSubcommand(new CommandLine.HelpCommand());
    describe(root, "help", "Shows the help of a command.");
    describe(
        root,
        "completion",
        "Prints a bash or zsh completion script.",
        "It completes a command or alias named allocpacer: source <(allocpacer completion)");
    List<Option> all = List.of(Option.values());
    OptionHelp.append(root, all);
    OptionHelp.append(named(root, "attach"), all);
    OptionHelp.append(named(root, "set"), all.stream().filter(Option::isSettable).toList());
    root.getCommandSpec()
        .usageMessage()
        .description(
            "Makes a JVM's heavy allocators wait, so that its other threads need not.",
            "As an agent: java -javaagent:allocpacer.jar[=key=value,...] -jar app.jar",
            "Exit status: 0 success, 1 failure, 2 wrong usage.");
    return root.setExpandAtFiles(false)
        .setParameterExceptionHandler((e, args) -> wrongUsage(e))
        .setExecutionExceptionHandler((e, command, parsed) -> failed(e, command));
  }

  private static void describe(CommandLine root, String command, String... description) {
    named(root, command)
        .getCommandSpec()
        .usageMessage()
        .header(new String[0])
        .description(description);
  }

  private static CommandLine named(CommandLine root, String command) {
    return Objects.requireNonNull(root.getSubcommands().get(command));
  }

  private static int wrongUsage(ParameterException e) {
    PrintWriter err = e.getCommandLine().getErr();
    CommandSpec command = e.getCommandLine().getCommandSpec();
    say(err, e.getMessage() + "; see " + command.qualifiedName() + " --help");
    UnmatchedArgumentException.printSuggestions(e, err);
    return ExitCode.USAGE;
  }

  private static int failed(Exception e, CommandLine command) {
    boolean worded = e instanceof CommandFailure || e instanceof BadOptionException;
    say(command.getErr(), worded ? String.valueOf(e.getMessage()) : e.toString());
    if (e instanceof CommandFailure failure) {
      return failure.status();
    }
    return e instanceof BadOptionException ? ExitCode.USAGE : ExitCode.SOFTWARE;
  }

  static void say(PrintWriter err, String message) {
    err.println("allocpacer: " + Text.printable(message));
  }
}
