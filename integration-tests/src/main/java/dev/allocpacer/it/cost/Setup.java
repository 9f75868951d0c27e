package dev.allocpacer.it.cost;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import picocli.CommandLine.Option;

/** The options that all parts share, and how they fork and print. */
final class Setup {
  static final String PROGRAMS = "dev.allocpacer.it.cost.";

  @Option(names = "--jdks", split = ",", description = "Releases, such as 17,25. Default: all.")
  private List<Integer> releases = new ArrayList<>();

  @Option(
      names = {"-n", "--forks"},
      description = "JVMs for each figure. Default: 5.")
  int forks = 5;

  @Option(
      names = "--seconds",
      description = "Length of a measurement, which sets that of its warm-up. Default: 4.")
  double seconds = 4;

  @Option(names = "--jar", description = "The agent. Default: agent/target/allocpacer.jar.")
  private Path jar = Build.agentJar();

  @Option(names = "-J", paramLabel = "FLAG", description = "A JVM flag for every program.")
  private List<String> flags = new ArrayList<>();

  @Option(
      names = "--peers",
      split = ",",
      description = "Other agents to measure: empty, otel or none. Default: empty,otel.")
  private List<Side> peers = List.of(Side.EMPTY, Side.OTEL);

  /** Returns no agent, the peers, and this one. */
  List<Side> sides() {
    Set<Side> sides = EnumSet.of(Side.NONE, Side.IDLE);
    sides.addAll(peers);
    return List.copyOf(sides);
  }

  List<Jdk> jdks() {
    return releases.isEmpty() ? Jdk.all() : releases.stream().map(Jdk::of).toList();
  }

  Path jar() {
    return jar.toAbsolutePath();
  }

  long millis() {
    return Math.round(seconds * 1000);
  }

  List<String> flags(Side side) {
    List<String> all = new ArrayList<>(List.of("-Xms1g", "-Xmx1g"));
    all.addAll(flags);
    all.addAll(side.flags(jar()));
    return all;
  }

  Fork fork(Jdk jdk) {
    return Fork.on(jdk).agentJar(jar()).timeout(Duration.ofMinutes(5).plusMillis(100 * millis()));
  }

  Fork fork(Jdk jdk, Side side) {
    return fork(jdk).flags(flags(side));
  }

  /**
   * Measures the sides in turn, beginning each round with another, so that a drift in the machine's
   * speed falls on all alike. Prints each figure of each side, and compares it with no agent.
   */
  void compare(Jdk jdk, Function<Side, Map<String, Double>> measure) {
    Map<String, Map<Side, Sample>> figures = new LinkedHashMap<>();
    List<Side> order = new ArrayList<>(sides());
    for (int round = 0; round < forks; round++) {
      for (Side side : order) {
        measure
            .apply(side)
            .forEach(
                (figure, value) ->
                    figures
                        .computeIfAbsent(figure, key -> new EnumMap<>(Side.class))
                        .computeIfAbsent(side, key -> new Sample())
                        .add(value));
      }
      Collections.rotate(order, 1);
    }
    figures.forEach((figure, samples) -> printComparison(jdk, figure, samples));
  }

  static void printComparisonHead() {
    printHead(List.of("JDK", "figure", "under", "value", "added", "relative"));
  }

  private static void printComparison(Jdk jdk, String figure, Map<Side, Sample> samples) {
    Sample base = Objects.requireNonNull(samples.get(Side.NONE));
    samples.forEach(
        (side, sample) ->
            printRow(
                List.of(
                    "" + jdk.version(),
                    figure,
                    side.label,
                    sample.describe(1),
                    sample.minus(base).describe(1),
                    sample.relativeTo(base).describe(2))));
  }

  static void printHead(List<String> columns) {
    printRow(columns);
    printRow(Collections.nCopies(columns.size(), "---"));
  }

  static void printRow(List<String> cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }
}
