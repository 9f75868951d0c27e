package dev.allocpacer.pacing;

import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The agent's side of one {@code Pacing.Scope}, in the JDK types that the bridge allows. */
final class OpenScope implements Runnable, LongSupplier {
  final ThreadState state;
  final @Nullable OpenScope outer;

  /** The innermost name at this point, which a no-wait scope inherits. */
  final @Nullable String name;

  /** Whether this scope or one around it forbids waiting. */
  final boolean noWait;

  /** Whether it began a task, as a named scope does. */
  final boolean named;

  /** Null once closed, so that a scope that the application keeps holds nothing more of ours. */
  private volatile @Nullable Dispatch dispatch;

  private final AtomicLong waitedNanos = new AtomicLong();

  OpenScope(Dispatch dispatch, ThreadState state, @Nullable String ownName) {
    this.dispatch = dispatch;
    this.state = state;
    outer = state.scope;
    named = ownName != null;
    name = named || outer == null ? ownName : outer.name;
    noWait = !named || (outer != null && outer.noWait);
  }

  static void addWait(@Nullable OpenScope innermost, long nanos) {
    for (OpenScope scope = innermost; scope != null; scope = scope.outer) {
      scope.waitedNanos.addAndGet(nanos);
    }
  }

  boolean closed() {
    return dispatch == null;
  }

  /** Counts a wait that is made on leaving, when the scope is no longer the thread's. */
  void addOwnWait(long nanos) {
    waitedNanos.addAndGet(nanos);
  }

  @Override
  public void run() {
    Dispatch closing = dispatch;
    dispatch = null;
    if (closing != null) {
      closing.close(this);
    }
  }

  @Override
  public long getAsLong() {
    return waitedNanos.get();
  }
}
