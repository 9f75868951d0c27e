package dev.allocpacer.metrics;

import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;

/** The meters in Prometheus's text format, under the names that an application's registry gives. */
final class PrometheusText {
  static final String CONTENT_TYPE = "text/plain; version=0.0.4; charset=utf-8";

  private final Meters meters;
  private final PrometheusMeterRegistry registry;
  private final RegistryBinding binding;

  PrometheusText(Meters meters) {
    this.meters = meters;
    SilentLoggers.install();
    registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    binding = new RegistryBinding(registry);
  }

  synchronized String scrape() {
    binding.accept(meters.read());
    return registry.scrape(CONTENT_TYPE);
  }
}
