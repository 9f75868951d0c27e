package dev.allocpacer.it.bench;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import java.util.Optional;

/**
 * One side of a comparison.
 *
 * @param label {@code unpaced}, {@code paced}, {@code hotspot} or the agent's options
 */
record Variant(String label) {
  static final String UNPACED = "unpaced";
  static final String PACED = "paced";
  static final String HOTSPOT = "hotspot";

  Variant {
    if (!label.matches(UNPACED + "|" + PACED + "|" + HOTSPOT + "|.+=.+")) {
      throw new IllegalArgumentException(
          "'" + label + "' is not unpaced, paced, hotspot or the agent's key=value options");
    }
  }

  boolean hasAgent() {
    return !label.equals(UNPACED) && !label.equals(HOTSPOT);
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

  void configure(Fork fork) {
    if (label.equals(PACED)) {
      fork.agentWithReport("report=stderr");
    } else if (hasAgent()) {
      fork.agentWithReport(label, "report=stderr");
    }
  }
}
