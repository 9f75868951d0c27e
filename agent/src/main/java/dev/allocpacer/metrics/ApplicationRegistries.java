package dev.allocpacer.metrics;

import dev.allocpacer.log.Log;
import dev.allocpacer.rewrite.loading.AllClasses;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts the meters into the application's own Micrometer registries. The readings are pushed from
 * our thread, so a scrape runs none of the agent's code. With no registry that thread only sleeps.
 */
final class ApplicationRegistries implements Exporter, Consumer<Object> {
  private static final String GLOBAL_HOLDER = "io.micrometer.core.instrument.Metrics";

  /** Bounds the cost in an application that makes registries without end. */
  private static final int MOST_REGISTRIES = 32;

  /** Well inside any usual scrape interval. */
  private static final long REFRESH_MILLIS = 2000;

  private static final long PENDING_MILLIS = 250;

  private final Instrumentation instrumentation;
  private final Meters meters;
  private final Log log;
  private final List<SeenRegistry> registries = new CopyOnWriteArrayList<>();
  private final Semaphore arrivals = new Semaphore(0);
  private @Nullable Map<List<String>, double[]> readings;
  private boolean warned;

  ApplicationRegistries(Instrumentation instrumentation, Meters meters, Log log) {
    this.instrumentation = instrumentation;
    this.meters = meters;
    this.log = log;
  }

  /** Notes a registry, on any thread. It calls nothing on it, since it may be half constructed. */
  @Override
  public void accept(Object registry) {
    if (isKnown(registry) || registries.size() >= MOST_REGISTRIES) {
      return;
    }
    synchronized (registries) {
      if (!isKnown(registry)) {
        registries.add(new SeenRegistry(registry));
        arrivals.release();
      }
    }
  }

  private boolean isKnown(Object registry) {
    for (SeenRegistry seen : registries) {
      if (seen.refersTo(registry)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void export() throws InterruptedException, ReflectiveOperationException {
    while (!tryToFindGlobalRegistries()) {
      TimeUnit.MILLISECONDS.sleep(REFRESH_MILLIS);
    }
    try {
      while (true) {
        if (registries.isEmpty()) {
          arrivals.acquire();
        }
        arrivals.drainPermits();
        boolean pending = true;
        try {
          pending = updateAll();
        } catch (OutOfMemoryError exhausted) {
          // The application may recover, and its operators want these figures most of all then.
        }
        TimeUnit.MILLISECONDS.sleep(pending ? PENDING_MILLIS : REFRESH_MILLIS);
      }
    } finally {
      for (SeenRegistry seen : registries) {
        seen.removeMeters();
      }
    }
  }

  /** After an attach, this is the way to the registries that were made before it. */
  private boolean tryToFindGlobalRegistries() throws ReflectiveOperationException {
    try {
      for (Class<?> type : AllClasses.of(instrumentation)) {
        if (type.getName().equals(GLOBAL_HOLDER)
            && type.getClassLoader() != ApplicationRegistries.class.getClassLoader()) {
          accept(type.getField("globalRegistry").get(null));
        }
      }
      return true;
    } catch (OutOfMemoryError exhausted) {
      return false;
    }
  }

  private boolean updateAll() {
    readings = null;
    boolean pending = false;
    for (SeenRegistry seen : List.copyOf(registries)) {
      try {
        if (!seen.update(this::readOnce, this)) {
          registries.remove(seen);
        }
        pending |= seen.isPending();
      } catch (IOException | ReflectiveOperationException | RuntimeException | LinkageError e) {
        seen.giveUp();
        if (!warned) {
          warned = true;
          log.warn("one of the application's Micrometer registries gets no meters: " + e);
        }
      }
    }
    // A registry that arrived meanwhile, as a composite's member does, is pending too.
    return pending || arrivals.availablePermits() > 0;
  }

  private Map<List<String>, double[]> readOnce() {
    if (readings == null) {
      readings = meters.read();
    }
    return readings;
  }
}
