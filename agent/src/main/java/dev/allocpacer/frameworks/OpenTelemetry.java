package dev.allocpacer.frameworks;

import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds a task's figures to the current span, where OpenTelemetry's agent or its API is present. */
public final class OpenTelemetry {
  private static final String SPAN = "io.opentelemetry.api.trace.Span";
  private static final Call SET_LONG = new Call("setAttribute", String.class, long.class);
  private static final Call SET_DOUBLE = new Call("setAttribute", String.class, double.class);

  private static final Call CONTEXT = new Call("getSpanContext");
  private static final Call IS_VALID = new Call("isValid");
  private static final Call TRACE_ID = new Call("getTraceId");

  /** {@code Span.current}, as a framework's class sees it. */
  private static final ClassValue<Optional<Method>> CURRENT =
      new ClassValue<>() {
        @Override
        protected Optional<Method> computeValue(Class<?> type) {
          ClassLoader loader =
              type.getName().startsWith("sun.")
                  ? ClassLoader.getSystemClassLoader()
                  : type.getClassLoader();
          for (String name : List.of("io.opentelemetry.javaagent.shaded." + SPAN, SPAN)) {
            try {
              return Optional.of(Class.forName(name, false, loader).getMethod("current"));
            } catch (ReflectiveOperationException | LinkageError absent) {
              // As in most applications.
            }
          }
          return Optional.empty();
        }
      };

  private OpenTelemetry() {}

  /** Returns the id of the current trace, or null. Takes any object of the framework. */
  public static @Nullable String traceId(Object framework) {
    try {
      Method current = CURRENT.get(framework.getClass()).orElse(null);
      Object context = current == null ? null : CONTEXT.on(current.invoke(null));
      return Objects.equals(IS_VALID.on(context), true) ? TRACE_ID.text(context) : null;
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unknown) {
      return null;
    }
  }

  /** Takes any object of the framework that runs the task. */
  public static void annotateSpan(Object framework, long allocatedBytes, long waitedNanos) {
    try {
      Method current = CURRENT.get(framework.getClass()).orElse(null);
      if (current != null) {
        Object span = current.invoke(null);
        SET_LONG.on(span, "allocpacer.allocated_bytes", allocatedBytes);
        SET_DOUBLE.on(span, "allocpacer.waited_millis", waitedNanos / 1e6);
      }
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unknown) {
      // A span without our attributes is no reason to stop pacing.
    }
  }
}
