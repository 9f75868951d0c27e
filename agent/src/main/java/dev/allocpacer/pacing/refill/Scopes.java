package dev.allocpacer.pacing.refill;

import dev.allocpacer.pacing.signal.ControlState;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.thread.OpenScope;
import dev.allocpacer.pacing.thread.ThreadState;
import dev.allocpacer.pacing.thread.ThreadTable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Where the {@code Pacing} API enters the agent, on an application thread. */
public final class Scopes {
  /** Bounds the chain of an application that opens scopes and never closes them. */
  private static final int MAX_DEPTH = 64;

  private final ControlState control;
  private final ThreadTable threads;
  private final Refills refills;
  private final Boundaries boundaries;
  private final Consumer<Throwable> onFault;
  private final Consumer<OpenScope> closer = this::close;

  public Scopes(
      ControlState control,
      ThreadTable threads,
      Refills refills,
      Boundaries boundaries,
      Consumer<Throwable> onFault) {
    this.control = control;
    this.threads = threads;
    this.refills = refills;
    this.boundaries = boundaries;
    this.onFault = onFault;
  }

  /** Opens a scope, or a no-wait scope for null. Returns null if it cannot. */
  public @Nullable Object open(@Nullable String name) {
    ThreadState state = threads.of(Thread.currentThread());
    if (control.stopped() || depth(state) >= MAX_DEPTH || !state.enter()) {
      return null;
    }
    OpenScope opened = null;
    try {
      OpenScope scope = new OpenScope(state, name, closer);
      Task task = scope.task();
      if (task != null) {
        refills.close(state);
      }
      state.setScope(scope);
      opened = scope;
      if (task != null) {
        boundaries.beginInner(state, task, null);
      }
    } catch (StackOverflowError | OutOfMemoryError exhausted) {
      // If the scope is open by now, the application must get it in order to close it.
    } catch (RuntimeException | LinkageError ours) {
      onFault.accept(ours);
    } finally {
      state.leave();
    }
    return opened;
  }

  /** Closes a scope. One that is closed out of order, or by another thread, goes when it can. */
  private void close(OpenScope scope) {
    ThreadState state = scope.state();
    OpenScope left = state.scope();
    while (left != null && left.isClosed()) {
      left = left.outer();
    }
    if (!Thread.currentThread().equals(state.thread()) || control.stopped() || !state.enter()) {
      state.setScope(left);
      return;
    }
    long waitedBefore = state.waitedNanos();
    try {
      refills.close(state);
      Task task = scope.task();
      if (task == null) {
        state.setScope(left);
      } else if (task.wasBegun()) {
        boundaries.endInner(state, task);
      }
      // A task that has not paid as it went pays now, or short ones would never wait.
      refills.pay(state);
      if (task == null) {
        scope.addWait(state.waitedNanos() - waitedBefore);
      }
    } catch (StackOverflowError | OutOfMemoryError exhausted) {
      // The application's condition: this one wait is skipped.
    } catch (RuntimeException | LinkageError ours) {
      onFault.accept(ours);
    } finally {
      state.setScope(left);
      state.leave();
    }
  }

  private static int depth(ThreadState state) {
    int depth = 0;
    for (OpenScope scope = state.scope(); scope != null; scope = scope.outer()) {
      depth++;
    }
    return depth;
  }
}
