package dev.allocpacer.frameworks;

import dev.allocpacer.frameworks.Framework.Advised;
import java.util.List;

/** The application's Micrometer registries, to which the agent adds its meters. */
final class Micrometer {
  private static final String REGISTRY = "io/micrometer/core/instrument/MeterRegistry";

  static final Framework FRAMEWORK =
      new Framework(
          List.of(
              new Advised(REGISTRY, "<init>", "(", Event.NEW_REGISTRY),
              used(REGISTRY, "getMeters"),
              used(REGISTRY, "forEachMeter"),
              used(REGISTRY, "getOrCreateMeter"),
              used("io/micrometer/prometheusmetrics/PrometheusMeterRegistry", "scrape"),
              used("io/micrometer/prometheus/PrometheusMeterRegistry", "scrape")),
          List.of(),
          List.of());

  private Micrometer() {}

  private static Advised used(String owner, String method) {
    return new Advised(owner, method, "(", Event.USED_REGISTRY);
  }
}
