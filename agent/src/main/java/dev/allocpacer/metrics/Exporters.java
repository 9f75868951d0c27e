package dev.allocpacer.metrics;

import dev.allocpacer.config.Settings;
import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.log.Log;
import dev.allocpacer.pacing.signal.WaitListener;
import dev.allocpacer.snapshot.Snapshot;
import java.lang.instrument.Instrumentation;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Starts and stops every way out for the agent's figures. Each fails alone, with one line. */
public final class Exporters implements AutoCloseable {
  private final List<ExporterThread> threads = new ArrayList<>();
  private boolean closed;

  private Exporters() {}

  /**
   * Returns at once, and leaves whatever is slow to threads of its own. Call it before {@code main}
   * where possible: only then is every one of the application's registries seen.
   *
   * @param set applies {@code key=value} options, or throws {@link IllegalArgumentException}
   */
  public static Exporters start(
      Settings settings,
      Instrumentation instrumentation,
      Supplier<Snapshot> snapshots,
      Consumer<List<String>> set,
      Consumer<WaitListener> onWait,
      Log log) {
    Exporters exporters = new Exporters();
    Meters meters = new Meters(snapshots);
    ApplicationRegistries registries = new ApplicationRegistries(instrumentation, meters, log);
    AllocPacerHook.onMeterRegistry(registries);
    exporters.threads.add(new ExporterThread("micrometer", registries, log));
    InetSocketAddress address = settings.prometheus();
    if (address != null) {
      PrometheusEndpoint endpoint = new PrometheusEndpoint(address, meters, log);
      exporters.threads.add(new ExporterThread("prometheus", endpoint, log));
    }
    if (settings.jmx()) {
      exporters.threads.add(new ExporterThread("jmx", new JmxRegistration(snapshots, set), log));
    }
    if (ModuleLayer.boot().findModule("jdk.jfr").isPresent()) {
      onWait.accept(new WaitEvents(log));
    }
    exporters.threads.get(0).start();
    return exporters;
  }

  /**
   * Opens the port and offers the bean. Both make the JDK read system properties for good, so this
   * comes after {@code main} has had time to set them.
   */
  public synchronized void listen() {
    for (ExporterThread thread : threads) {
      if (!closed && thread.getState() == Thread.State.NEW) {
        thread.start();
      }
    }
  }

  /** Removes the meters and the bean, frees the port and ends the threads. */
  @Override
  public synchronized void close() {
    closed = true;
    AllocPacerHook.onMeterRegistry(null);
    for (ExporterThread thread : threads) {
      thread.interrupt();
    }
    for (ExporterThread thread : threads) {
      thread.awaitEnd();
    }
  }
}
