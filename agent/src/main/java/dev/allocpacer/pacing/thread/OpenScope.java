package dev.allocpacer.pacing.thread;

import dev.allocpacer.pacing.task.Task;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The agent's side of one {@code Pacing.Scope}, in the JDK types that the bridge allows. */
public final class OpenScope implements Runnable, LongSupplier {
  private final ThreadState state;
  private final @Nullable OpenScope outer;
  private final @Nullable String name;
  private final boolean noWait;
  private final @Nullable Task task;
  private final AtomicLong waitedNanos = new AtomicLong();

  /** Null once closed, so that a scope that the application keeps holds nothing more of ours. */
  private volatile @Nullable Consumer<OpenScope> closer;

  /** Takes null for the name of a no-wait scope. */
  public OpenScope(ThreadState state, @Nullable String ownName, Consumer<OpenScope> closer) {
    this.state = state;
    this.closer = closer;
    outer = state.scope();
    task = ownName == null ? null : new Task();
    name = ownName != null || outer == null ? ownName : outer.name;
    noWait = ownName == null || (outer != null && outer.noWait);
  }

  public ThreadState state() {
    return state;
  }

  public @Nullable OpenScope outer() {
    return outer;
  }

  /** Returns the innermost name at this point, which a no-wait scope inherits. */
  @Nullable String name() {
    return name;
  }

  /** Tells whether this scope or one around it forbids waiting. */
  public boolean forbidsWaiting() {
    return noWait;
  }

  /** Returns the task that a named scope begins. */
  public @Nullable Task task() {
    return task;
  }

  public boolean isClosed() {
    return closer == null;
  }

  public void addWait(long nanos) {
    waitedNanos.addAndGet(nanos);
  }

  @Override
  public void run() {
    Consumer<OpenScope> closing = closer;
    closer = null;
    if (closing != null) {
      closing.accept(this);
    }
  }

  @Override
  public long getAsLong() {
    return waitedNanos.get();
  }
}
