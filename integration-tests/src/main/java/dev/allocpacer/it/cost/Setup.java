package dev.allocpacer.it.cost;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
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
   * speed falls on all alike.
   */
  Map<Side, Sample> alternate(List<Side> sides, ToDoubleFunction<Side> measure) {
    Map<Side, Sample> samples = new EnumMap<>(Side.class);
    List<Side> order = new ArrayList<>(sides);
    for (int round = 0; round < forks; round++) {
      for (Side side : order) {
        Sample sample = samples.computeIfAbsent(side, key -> new Sample());
        try {
          sample.add(measure.applyAsDouble(side));
        } catch (IllegalStateException failure) {
          side.excuse(failure);
          sample.add(Double.NaN);
        }
      }
      Collections.rotate(order, 1);
    }
    return samples;
  }

  static void printHead(List<String> columns) {
    printRow(columns);
    printRow(Collections.nCopies(columns.size(), "---"));
  }

  static void printRow(List<String> cells) {
    System.out.println("| " + String.join(" | ", cells) + " |");
  }
}
