package dev.allocpacer.it.bench;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One side of a comparison.
 *
 * @param label one of the constants here, or the agent's options, among which {@code jar=FILE}
 *     names another build of the agent
 */
record Variant(String label) {
  private static final List<String> WITHOUT_AGENT =
      List.of("unpaced", "empty", "hotspot", "semaphore");
  private static final String JAR = "jar=";

  static final Variant UNPACED = new Variant("unpaced");
  static final Variant PACED = new Variant("paced");

  /** Has the {@link EmptyAgent}. */
  static final Variant EMPTY = new Variant("empty");

  /** Has Shenandoah's own pacer. */
  static final Variant HOTSPOT = new Variant("hotspot");

  /** The shop lets one heavy request run at a time, and is told which those are. */
  static final Variant SEMAPHORE = new Variant("semaphore");

  Variant {
    if (!WITHOUT_AGENT.contains(label) && !label.matches("paced|.+=.+")) {
      throw new IllegalArgumentException(
          "'%s' is not paced, %s or the agent's key=value options"
              .formatted(label, String.join(", ", WITHOUT_AGENT)));
    }
  }

  boolean hasAgent() {
    return !WITHOUT_AGENT.contains(label);
  }

  boolean appliesTo(Workload workload) {
    return !equals(SEMAPHORE) || workload.program().name().startsWith("shop-");
  }

  /** Returns the collector to run, or nothing where HotSpot has no pacer to turn on. */
  Optional<Gc> collector(Platform platform) {
    if (!equals(HOTSPOT)) {
      return Optional.of(platform.gc());
    }
    Optional<Gc> withPacer =
        switch (platform.gc()) {
          case SHENANDOAH -> Optional.of(Gc.SHENANDOAH_PACER);
          case SHENANDOAH_GENERATIONAL -> Optional.of(Gc.SHENANDOAH_GENERATIONAL_PACER);
          default -> Optional.empty();
        };
    return withPacer.filter(gc -> gc.isIn(platform.jdk()));
  }

  /** Returns the agent that the label names, or else the usual one. */
  Path jar(Path usual) {
    return words()
        .filter(word -> word.startsWith(JAR))
        .map(word -> Path.of(word.substring(JAR.length())))
        .findFirst()
        .orElse(usual);
  }

  void configure(Fork fork) {
    if (equals(SEMAPHORE)) {
      fork.property("shop.bulkhead", 1);
    } else if (equals(EMPTY)) {
      fork.agentJar(EmptyAgent.writeJarIn(fork.folder())).agent();
    } else if (hasAgent()) {
      Stream<String> options =
          words().filter(word -> !word.equals(PACED.label) && !word.startsWith(JAR));
      fork.agentWithReport(
          Stream.concat(options, Stream.of("report=stderr")).toArray(String[]::new));
    }
  }

  private Stream<String> words() {
    return Stream.of(label.split(",", -1));
  }
}
