package dev.allocpacer.hook;

import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Where every released {@code Pacing} class looks for the agent. The class name and the fields
 * never change: a later version adds fields. A reference holds null while no agent is attached.
 */
public final class AllocPacerBridge {
  /**
   * Opens a scope by name, or a no-wait scope for null. The result is a {@code Runnable} that
   * closes the scope and a {@code LongSupplier} of the nanoseconds waited; null if none was opened.
   */
  public static final AtomicReference<@Nullable Function<@Nullable String, @Nullable Object>>
      SCOPES_V1 = new AtomicReference<>();

  public static final AtomicReference<@Nullable DoubleSupplier> PRESSURE_V1 =
      new AtomicReference<>();

  private AllocPacerBridge() {}
}
