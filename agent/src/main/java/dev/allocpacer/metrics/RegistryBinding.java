package dev.allocpacer.metrics;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.ToDoubleFunction;

/**
 * Keeps one registry's meters equal to the last readings that it was given.
 *
 * <p>{@link BindingLoader} defines copies of this class against an application's Micrometer, so it
 * has no nested classes, uses nothing else of the agent's, and calls only what 1.1 had. A key of
 * the readings is a type, a name, a unit, a description and then tags; a value is the measurement
 * (times in milliseconds) and, for a timer, the count.
 *
 * <p>The meters' functions refer to this object, so it lives exactly as long as the registry does
 * and the agent needs to hold neither strongly.
 */
public final class RegistryBinding implements Consumer<Map<List<String>, double[]>> {
  static final String GAUGE = "gauge";
  static final String TIME_GAUGE = "time gauge";
  static final String COUNTER = "counter";
  static final String TIMER = "timer";

  private final MeterRegistry registry;
  private final Map<List<String>, Meter> meters = new HashMap<>();
  private volatile Map<List<String>, double[]> readings = Map.of();

  public RegistryBinding(Object registry) {
    this.registry = (MeterRegistry) registry;
  }

  /** Empty readings remove every meter. */
  @Override
  public void accept(Map<List<String>, double[]> latest) {
    meters.forEach(
        (key, meter) -> {
          if (!latest.containsKey(key)) {
            registry.remove(meter);
          }
        });
    meters.keySet().retainAll(latest.keySet());
    readings = latest;
    for (List<String> key : latest.keySet()) {
      meters.computeIfAbsent(key, this::register);
    }
  }

  private Meter register(List<String> key) {
    String name = key.get(1);
    String unit = key.get(2).isEmpty() ? null : key.get(2);
    String help = key.get(3);
    String[] tags = key.subList(4, key.size()).toArray(String[]::new);
    ToDoubleFunction<RegistryBinding> value = unused -> read(key, 0);
    return switch (key.get(0)) {
      case GAUGE ->
          Gauge.builder(name, this, value)
              .baseUnit(unit)
              .description(help)
              .tags(tags)
              .register(registry);
      case COUNTER ->
          FunctionCounter.builder(name, this, value)
              .baseUnit(unit)
              .description(help)
              .tags(tags)
              .register(registry);
      case TIME_GAUGE ->
          TimeGauge.builder(name, this, TimeUnit.MILLISECONDS, value)
              .description(help)
              .tags(tags)
              .register(registry);
      case TIMER ->
          FunctionTimer.builder(
                  name, this, unused -> (long) read(key, 1), value, TimeUnit.MILLISECONDS)
              .description(help)
              .tags(tags)
              .register(registry);
      default -> throw new IllegalArgumentException(key.get(0));
    };
  }

  private double read(List<String> key, int index) {
    double[] values = readings.get(key);
    return values == null ? Double.NaN : values[index];
  }
}
