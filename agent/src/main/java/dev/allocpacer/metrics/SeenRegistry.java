package dev.allocpacer.metrics;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One of the application's registries, held weakly so that its class loader can be unloaded. */
final class SeenRegistry extends WeakReference<Object> {
  private static final String REGISTRY = "io.micrometer.core.instrument.MeterRegistry";
  private static final String COMPOSITE =
      "io.micrometer.core.instrument.composite.CompositeMeterRegistry";

  /**
   * Common tags and other filters apply only to meters that come after them. So ours follow the
   * application's first meter, or come after this long in a registry that stays empty.
   */
  private static final long EMPTY_NANOS = 5_000_000_000L;

  /** A registry is reported from within its constructor, which is given this long to finish. */
  private static final long CONSTRUCTION_NANOS = 100_000_000L;

  private final long seenAtNanos = System.nanoTime();
  private @Nullable WeakReference<Consumer<Map<List<String>, double[]>>> binding;
  private boolean failed;

  SeenRegistry(Object registry) {
    super(registry);
  }

  /** Returns whether it is still to be given its meters. */
  boolean isPending() {
    return !failed && binding == null && System.nanoTime() - seenAtNanos < 2 * EMPTY_NANOS;
  }

  /**
   * Brings the meters up to date, and returns false once the registry is closed or collected. A
   * composite gets none, or its members would have them twice: they go to {@code members}.
   */
  boolean update(Supplier<Map<List<String>, double[]>> readings, Consumer<Object> members)
      throws IOException, ReflectiveOperationException {
    Object registry = get();
    long ageNanos = System.nanoTime() - seenAtNanos;
    if (registry == null || failed || ageNanos < CONSTRUCTION_NANOS) {
      return registry != null;
    }
    Class<?> type = supertype(registry, REGISTRY).orElseThrow();
    if ((Boolean) type.getMethod("isClosed").invoke(registry)) {
      removeMeters();
      return false;
    }
    Optional<Class<?>> composite = supertype(registry, COMPOSITE);
    if (composite.isPresent()) {
      Object all = composite.get().getMethod("getRegistries").invoke(registry);
      if (all instanceof Collection<?> constructed) {
        constructed.forEach(members);
      }
      return true;
    }
    Consumer<Map<List<String>, double[]>> bound = binding == null ? null : binding.get();
    if (binding == null
        && (ageNanos > EMPTY_NANOS
            || !((List<?>) type.getMethod("getMeters").invoke(registry)).isEmpty())) {
      bound = BindingLoader.bind(registry, type.getClassLoader());
      binding = new WeakReference<>(bound);
    }
    // A binding is collected when the application has denied or removed all of our meters.
    if (bound != null) {
      bound.accept(readings.get());
    }
    return true;
  }

  /** Leaves the registry alone from now on, without meters that would show stale figures. */
  void giveUp() {
    failed = true;
    removeMeters();
  }

  void removeMeters() {
    Consumer<Map<List<String>, double[]>> bound = binding == null ? null : binding.get();
    try {
      if (bound != null) {
        bound.accept(Map.of());
      }
    } catch (RuntimeException | LinkageError refused) {
      // Nothing more can be done with this registry, and the others are still to be cleared.
    }
  }

  private static Optional<Class<?>> supertype(Object registry, String name) {
    return Stream.<Class<?>>iterate(registry.getClass(), type -> type != null, Class::getSuperclass)
        .filter(type -> type.getName().equals(name))
        .findFirst();
  }
}
