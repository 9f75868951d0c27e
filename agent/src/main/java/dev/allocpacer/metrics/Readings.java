package dev.allocpacer.metrics;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Collects meters in the form that {@link RegistryBinding} takes. */
final class Readings {
  private final Map<List<String>, double[]> values = new LinkedHashMap<>();

  /**
   * Describes a meter.
   *
   * @param unit Micrometer's base unit; empty for none, and for times, where the registry chooses
   */
  record Meter(String type, String name, String unit, String description) {
    static Meter gauge(String name, String unit, String description) {
      return new Meter(RegistryBinding.GAUGE, name, unit, description);
    }

    static Meter counter(String name, String unit, String description) {
      return new Meter(RegistryBinding.COUNTER, name, unit, description);
    }

    static Meter timeGauge(String name, String description) {
      return new Meter(RegistryBinding.TIME_GAUGE, name, "", description);
    }

    static Meter timer(String name, String description) {
      return new Meter(RegistryBinding.TIMER, name, "", description);
    }
  }

  /** A time gauge takes milliseconds. Tags alternate between keys and values. */
  void add(Meter meter, double value, String... tags) {
    addTimer(meter, value, 0, tags);
  }

  void addTimer(Meter meter, double totalMillis, double count, String... tags) {
    List<String> key =
        new ArrayList<>(
            List.of(meter.type, "allocpacer." + meter.name, meter.unit, meter.description));
    key.addAll(List.of(tags));
    values.put(key, new double[] {totalMillis, count});
  }

  Map<List<String>, double[]> values() {
    return values;
  }
}
