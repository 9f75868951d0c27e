package dev.allocpacer.it.soak;

import dev.allocpacer.it.bench.Platform;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Outcome;
import dev.allocpacer.it.harness.ToolCommand;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Loads the agent again and again into JVMs whose heap is being filled, and counts how they end.
 */
@Command(
    name = "java -cp integration-tests/target/bench.jar dev.allocpacer.it.soak.FullHeapSoak",
    description = {
      "Starts and attaches the agent while the application fills its heap and catches the error.",
      "Fails if a JVM crashes or hangs, if the application breaks, or if the agent ends in silence."
    })
public final class FullHeapSoak extends ToolCommand {
  private enum End {
    PACED("the agent worked"),
    SAID_SO("the agent said that it could not"),
    SILENT("the agent ended in silence"),
    BROKEN("the application failed"),
    HUNG("the JVM hung"),
    CRASHED("the JVM crashed");

    final String words;

    End(String words) {
      this.words = words;
    }
  }

  @Option(names = "--starts", description = "On each JVM. Default: 100.")
  private int starts = 100;

  @Option(names = "--attaches", description = "On each JVM, each with a detach. Default: 30.")
  private int attaches = 30;

  @Option(
      names = "--on",
      split = ",",
      paramLabel = "[JDK:]GC",
      description = "Default: 17:g1,25:g1.")
  private List<String> platforms = List.of("17:g1", "25:g1");

  public static void main(String[] args) {
    new FullHeapSoak().runAndExit(args);
  }

  @Override
  public Integer call() {
    boolean harmed = false;
    for (Platform platform :
        platforms.stream().flatMap(on -> Platform.parse(on).stream()).toList()) {
      harmed |= tally(platform, false, starts);
      harmed |= tally(platform, true, attaches);
    }
    return harmed ? 1 : 0;
  }

  /** Returns whether any round did harm. */
  private static boolean tally(Platform platform, boolean attach, int rounds) {
    Map<End, Integer> counts = new TreeMap<>();
    for (int round = 0; round < rounds; round++) {
      Fork fork = Fork.on(platform.jdk()).gc(platform.gc()).heap("64m");
      End end;
      try {
        end = attach ? attach(fork, platform, round) : start(fork, round);
      } catch (IllegalStateException timedOut) {
        end = End.HUNG;
      }
      counts.merge(end, 1, Integer::sum);
      if (isHarm(end)) {
        System.err.println(end.words + ": " + fork.folder());
      }
    }
    String what = platform.label() + ", " + rounds + (attach ? " attaches" : " starts");
    counts.forEach((end, count) -> System.out.println(what + ": " + count + " times " + end.words));
    return counts.keySet().stream().anyMatch(FullHeapSoak::isHarm);
  }

  private static boolean isHarm(End end) {
    return end.compareTo(End.SAID_SO) > 0;
  }

  private static End start(Fork fork, int round) {
    fork.agentWithReport("state-dir=state").main(FillsHeap.class, "overflow", "2", hold(round));
    Outcome outcome = fork.run();
    return endOf(outcome, outcome.stderr().contains("allocpacer"));
  }

  private static End attach(Fork fork, Platform platform, int round) {
    // With room for part of the time, an attach gets far enough to be caught halfway.
    fork.property("restMillis", 300 + round % 3 * 300);
    String endless = Integer.toString(Integer.MAX_VALUE);
    try (Child child = fork.main(FillsHeap.class, "overflow", endless, hold(round)).start()) {
      child.awaitLine("ready");
      String pid = Long.toString(child.pid());
      Outcome command = cli(platform, "attach", pid, "state-dir=state", "report=report.json");
      if (command.exitCode() == 0) {
        command = cli(platform, "detach", pid);
      }
      if (child.isAlive()) {
        child.send("stop");
      }
      return endOf(child.await(), !command.errorLines().isEmpty());
    }
  }

  /** How long the heap stays full varies, so that it fills at other points of the agent's work. */
  private static String hold(int round) {
    return Integer.toString(10 + round % 10 * 20);
  }

  private static Outcome cli(Platform platform, String... words) {
    return Fork.on(platform.jdk())
        .flags("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
        .cli(words)
        .run();
  }

  private static End endOf(Outcome outcome, boolean saidSo) {
    if (outcome.exitCode() > 1) {
      return End.CRASHED;
    } else if (outcome.exitCode() != 0 || !outcome.stdout().contains(FillsHeap.SURVIVED)) {
      return End.BROKEN;
    } else if (Files.exists(outcome.folder().resolve("report.json"))) {
      return End.PACED;
    }
    return saidSo ? End.SAID_SO : End.SILENT;
  }
}
