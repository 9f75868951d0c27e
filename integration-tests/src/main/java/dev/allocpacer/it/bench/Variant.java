package dev.allocpacer.it.bench;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One side of a comparison.
 *
 * @param label {@code unpaced}, {@code paced}, {@code hotspot}, {@code semaphore} or the agent's
 *     options, among which {@code jar=FILE} names another build of the agent
 */
record Variant(String label) {
  static final String UNPACED = "unpaced";
  static final String PACED = "paced";
  static final String HOTSPOT = "hotspot";
  static final String SEMAPHORE = "semaphore";

  private static final String JAR = "jar=";

  Variant {
    if (!label.matches(UNPACED + "|" + PACED + "|" + HOTSPOT + "|" + SEMAPHORE + "|.+=.+")) {
      throw new IllegalArgumentException(
          "'"
              + label
              + "' is not unpaced, paced, hotspot, semaphore or the agent's key=value options");
    }
  }

  boolean hasAgent() {
    return !label.equals(UNPACED) && !label.equals(HOTSPOT) && !label.equals(SEMAPHORE);
  }

  boolean appliesTo(Workload workload) {
    return !label.equals(SEMAPHORE) || workload.isShop();
  }

  /** Returns the collector to run, or nothing where HotSpot has no pacer to turn on. */
  Optional<Gc> collector(Platform platform) {
    if (!label.equals(HOTSPOT)) {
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
    if (label.equals(SEMAPHORE)) {
      fork.flags(ShopRun.SEMAPHORE);
    } else if (hasAgent()) {
      Stream<String> options = words().filter(word -> !word.equals(PACED) && !word.startsWith(JAR));
      fork.agentWithReport(
          Stream.concat(options, Stream.of("report=stderr")).toArray(String[]::new));
    }
  }

  private Stream<String> words() {
    return Stream.of(label.split(",", -1));
  }
}
