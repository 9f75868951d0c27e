package dev.allocpacer.it.metrics;

import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Metrics;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Uses Micrometer as an application would, and tells what it finds in its registry. */
public final class Metered {
  private final MeterRegistry registry = new SimpleMeterRegistry();

  private Metered() {
    registry.config().commonTags("shop", "north");
    Metrics.addRegistry(registry);
    Metrics.counter("orders").increment();
  }

  /** Leaves the registry alone until its first input, and lists its meters at the second. */
  public static void main(String[] args) throws IOException, InterruptedException {
    Metered application = new Metered();
    Limited.startAllocating();
    System.out.println(Limited.READY);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in));
    input.readLine();
    application.awaitWaits();
    input.readLine();
    System.out.println("meters=" + application.names());
  }

  /** For a caller that then drops this class's loader, with the registry still open. */
  public static void deploy() throws InterruptedException {
    new Metered().awaitWaits();
  }

  private void awaitWaits() throws InterruptedException {
    await(() -> waits() != null && waits().count() > 0);
    System.out.println("shop=" + waits().getId().getTag("shop"));
  }

  private FunctionTimer waits() {
    return registry.find("allocpacer.waits").tag("cause", "limit").functionTimer();
  }

  private List<String> names() {
    return registry.getMeters().stream().map(Meter::getId).map(Meter.Id::getName).toList();
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(20);
    }
  }
}
