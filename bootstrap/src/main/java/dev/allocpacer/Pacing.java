package dev.allocpacer;

import java.time.Duration;
import java.util.Objects;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells allocpacer what it cannot see for itself. Every call is a cheap no-op without the agent,
 * and comes alive within a quarter of a second of a late attach.
 */
public final class Pacing {
  private static final Scope INERT = new Scope(null);

  private Pacing() {}

  /**
   * Begins one task on this thread, charged to {@code name}. The innermost scope counts.
   *
   * @param name a kind of work, such as "export"; {@code limit} and {@code protect} match it
   */
  public static Scope scope(String name) {
    return open(Objects.requireNonNull(name, "name"));
  }

  /** Begins a stretch in which this thread is charged but does not wait. It waits on leaving. */
  public static Scope noWait() {
    return open(null);
  }

  /** Returns 0 when nobody waits, rising to 1 when heavy allocators are at the floor rate. */
  public static double pressure() {
    Bridge bridge = Bridge.find();
    return bridge == null ? 0 : bridge.pressure();
  }

  private static Scope open(@Nullable String name) {
    Bridge bridge = Bridge.find();
    Object handle = bridge == null ? null : bridge.open(name);
    return handle == null ? INERT : new Scope(handle);
  }

  /** A stretch of one thread's work. Close it on the thread that opened it. */
  public static final class Scope implements AutoCloseable {
    private final @Nullable Object handle;

    private Scope(@Nullable Object handle) {
      this.handle = handle;
    }

    /** Returns the time waited so far in this scope and those within it. Valid after closing. */
    public Duration waited() {
      return handle == null ? Duration.ZERO : Duration.ofNanos(((LongSupplier) handle).getAsLong());
    }

    /** Ends the scope. A second call does nothing. */
    @Override
    public void close() {
      if (handle != null) {
        ((Runnable) handle).run();
      }
    }
  }
}
