package dev.allocpacer.it.soak;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.bench.Platform;
import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Outcome;
import dev.allocpacer.it.harness.ToolCommand;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The soak's command line. */
@Command(
    name = "java -cp integration-tests/target/bench.jar dev.allocpacer.it.soak.Soak",
    description = {
      "Runs changing load under the agent, with threads, scopes and class loaders coming and going.",
      "Fails if memory grows, a loader stays, a thread hangs or the agent fails,",
      "and if nobody waits or the agent stands down for a third of it."
    })
public final class Soak extends ToolCommand {
  private static final int FEWEST_ROUNDS = 4;
  private static final String ROW =
      "| %5s | %8s | %9s | %7s | %7s | %5s | %12s | %13s | %12s | %18s |%n";

  @Option(names = "--minutes", description = "Of load. Default: 20.")
  private double minutes = 20;

  @Option(names = "--on", paramLabel = "[JDK:]GC", description = "Default: zgc on the newest JDK.")
  private String on = "zgc";

  public static void main(String[] args) {
    new Soak().runAndExit(args);
  }

  @Override
  public Integer call() {
    if (!(minutes > 0)) {
      throw new IllegalArgumentException("--minutes must be above 0");
    }
    List<Platform> platforms = Platform.parse(on);
    Platform platform = platforms.get(platforms.size() - 1);
    int rounds = (int) Math.max(FEWEST_ROUNDS, minutes);
    List<Checkpoint> checkpoints = new ArrayList<>();
    Outcome outcome;
    try (Child child =
        start(platform, rounds, Duration.ofMillis((long) (minutes * 60_000 / rounds)))) {
      System.out.printf(
          "%s rounds on %s; output in %s%n%n", rounds, platform.label(), child.folder());
      System.out.printf(
          ROW,
          "round",
          "heap KB",
          "direct KB",
          "classes",
          "threads",
          "files",
          "loaders made",
          "loaders alive",
          "threads made",
          "slowest request ms");
      System.out.println(ROW.formatted((Object[]) new String[10]).strip().replaceAll("[^|]", "-"));
      while (checkpoints.size() < rounds) {
        child.awaitThat(
            "the next checkpoint", () -> checkpoints(child).size() > checkpoints.size());
        Checkpoint checkpoint = Checkpoint.parse(checkpoints(child).get(checkpoints.size()));
        checkpoints.add(checkpoint);
        print(checkpoints.size(), checkpoint);
      }
      outcome = child.await().succeeded();
    }
    return conclude(outcome, Verdict.faults(checkpoints));
  }

  private static Child start(Platform platform, int rounds, Duration round) {
    List<String> arguments = new ArrayList<>(List.of("" + rounds, "" + round.toMillis()));
    arguments.add(Build.target().resolve("classes").toString());
    Build.libraries("micrometer-*").stream().map(Path::toString).forEach(arguments::add);
    return Fork.on(platform.jdk())
        .gc(platform.gc())
        .heap("512m")
        .flags("-XX:MaxDirectMemorySize=128m", "-XX:SoftRefLRUPolicyMSPerMB=0")
        .agentWithReport("limit=limited-*:50MB/s", "jmx=true")
        .timeout(round.plusMinutes(1).multipliedBy(rounds))
        .main(SoakApplication.class, arguments.toArray(String[]::new))
        .start();
  }

  private static List<String> checkpoints(Child child) {
    return child.linesAfter(Checkpoint.PREFIX);
  }

  private static void print(int round, Checkpoint at) {
    System.out.printf(
        ROW,
        round,
        at.heapBytes() >> 10,
        at.directBytes() >> 10,
        at.classes(),
        at.threads(),
        at.openFiles(),
        at.loadersMade(),
        at.loadersAlive(),
        at.threadsMade(),
        at.slowestRequestMillis());
  }

  private static int conclude(Outcome outcome, List<String> faults) {
    JsonNode report = outcome.report();
    long waits = report.at("/pacing/waits").asLong();
    if (waits == 0) {
      faults.add("nobody ever waited");
    }
    double stoodDown = Verdict.stoodDownShare(report);
    if (stoodDown > 1 / 3.0) {
      faults.add("the agent stood down for over a third of the run");
    }
    if (report.at("/status/state").asText().equals("failed")) {
      faults.add("the agent failed: " + report.at("/status/reason").asText());
    }
    System.out.printf(
        Locale.ROOT,
        "%n%,d waits, %,.0f s in all; stood down for %.0f %% of the time%n",
        waits,
        report.at("/pacing/waitedMillis").asDouble() / 1000,
        100 * stoodDown);
    outcome.agentLines().forEach(System.out::println);
    faults.forEach(fault -> System.out.println("FAILED: " + fault));
    if (faults.isEmpty()) {
      System.out.println("Passed: memory is flat, every loader was unloaded and nothing hung.");
    }
    return faults.isEmpty() ? 0 : 1;
  }
}
