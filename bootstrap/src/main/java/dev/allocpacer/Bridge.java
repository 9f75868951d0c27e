package dev.allocpacer;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds the class that the agent injects, by name and through JDK types alone. */
final class Bridge {
  private static final String INJECTED_NAME = "java.lang.AllocPacerBridge";

  /** A failed class look-up costs microseconds, too much to pay on every call. */
  private static final long RETRY_NANOS = 250_000_000;

  private static volatile @Nullable Bridge found;
  private static volatile long nextTryNanos = System.nanoTime();

  private final AtomicReference<?> scopes;
  private final AtomicReference<?> pressure;

  private Bridge(Class<?> injected) throws ReflectiveOperationException {
    scopes = (AtomicReference<?>) injected.getField("SCOPES_V1").get(null);
    pressure = (AtomicReference<?>) injected.getField("PRESSURE_V1").get(null);
  }

  static @Nullable Bridge find() {
    if (found == null && System.nanoTime() - nextTryNanos >= 0) {
      try {
        Class<?> injected = Class.forName(Object.class.getModule(), INJECTED_NAME);
        if (injected != null) {
          found = new Bridge(injected);
        }
      } catch (ReflectiveOperationException | SecurityException unreachable) {
        // The same as no agent.
      }
      nextTryNanos = System.nanoTime() + RETRY_NANOS;
    }
    return found;
  }

  @SuppressWarnings("unchecked")
  @Nullable Object open(@Nullable String name) {
    Function<@Nullable String, ?> opener = (Function<@Nullable String, ?>) scopes.get();
    return opener == null ? null : opener.apply(name);
  }

  double pressure() {
    DoubleSupplier source = (DoubleSupplier) pressure.get();
    return source == null ? 0 : source.getAsDouble();
  }
}
