package dev.allocpacer.pacing;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.hook.AllocPacerRuntime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where application threads enter the agent: from the hook, and from the {@code Pacing} API. */
final class Dispatch extends AllocPacerRuntime {
  /** Bounds the chain of an application that opens scopes and never closes them. */
  private static final int DEEPEST_SCOPE = 64;

  private final Board board;
  private final ThreadTable threads;
  private final Accounts accounts;
  private final Refills refills;
  private final DirectBudget direct;
  private final Waiter waiter;

  Dispatch(
      Board board,
      ThreadTable threads,
      Accounts accounts,
      Refills refills,
      DirectBudget direct,
      Waiter waiter) {
    this.board = board;
    this.threads = threads;
    this.accounts = accounts;
    this.refills = refills;
    this.direct = direct;
    this.waiter = waiter;
  }

  @Override
  public void on(int event, @Nullable Object subject, long bytes) {
    Thread thread = Thread.currentThread();
    long id = AllocPacerHook.idOf(thread);
    if (id == 0) {
      // A thread that attaches from native code is still running its own constructor.
      return;
    }
    boolean ends = event == JOB_ENDS || event == PIECE_ENDS || event == REQUEST_ENDS;
    if (event == WORKER_BEGINS
        || event == THREAD_BEGINS
        || (!board.armed && (ends || event >= JOB_BEGINS))) {
      return;
    }
    if ((ends || event == THREAD_EXIT)
        && JvmThreads.isVirtual(thread)
        && threads.find(id) == null) {
      // It has nothing to settle, and most virtual threads never need a state.
      return;
    }
    ThreadState state = threads.of(thread);
    if (state.busy) {
      return;
    }
    state.busy = true;
    try {
      switch (event) {
        case REFILL -> refills.refill(state, bytes);
        case LOCKING -> state.locks.note(Objects.requireNonNull(subject));
        case JOB_ENDS, PIECE_BEGINS, PIECE_ENDS, REQUEST_ENDS -> boundary(state);
        case JOB_BEGINS, REQUEST_BEGINS -> start(state, subject);
        case RESERVE_DIRECT -> reserveDirect(state, bytes);
        case THREAD_EXIT -> exit(state);
        default -> {}
      }
    } finally {
      state.busy = false;
    }
  }

  private void boundary(ThreadState state) {
    // Within a scope, the application has said what the task is.
    if (state.scope == null) {
      if (state.safety.deferring) {
        // The task ran up debt under a lock, and this is its last chance to pay.
        refills.payDebt(state);
      }
      state.locks.forget();
      refills.nextTask(state);
    }
  }

  private void start(ThreadState state, @Nullable Object work) {
    // An executor, a server and a servlet may each announce the same task. It keeps its turn.
    if (work == null || state.task.large() || state.task.kind == TaskKinds.UNKNOWN) {
      boundary(state);
    }
    if (work != null && state.scope == null) {
      state.locks.forget();
      refills.startTask(state, work);
    }
  }

  private void exit(ThreadState state) {
    refills.close(state);
    refills.nextTask(state);
  }

  private void reserveDirect(ThreadState state, long bytes) {
    Identity identity = state.identify(accounts, board.rules);
    identity.account.directBytes.addAndGet(bytes);
    if (direct.charge(state, identity.account, bytes) && !identity.rules.taxed) {
      state.debt.rules = identity.rules;
      state.debt.directBytes = bytes;
      waiter.settle(state, identity, System.nanoTime());
      state.debt.directBytes = 0;
    }
  }

  /** Opens a scope, or a no-wait scope for null. Returns null if it cannot. */
  @Nullable Object open(@Nullable String name) {
    ThreadState state = null;
    try {
      ThreadState own = threads.of(Thread.currentThread());
      if (own.busy || board.stopped || depth(own) >= DEEPEST_SCOPE) {
        return null;
      }
      state = own;
      state.busy = true;
      OpenScope scope = new OpenScope(this, state, name);
      if (scope.named) {
        switchTask(state, scope);
      }
      state.scope = scope;
      if (name != null && !scope.noWait) {
        awaitTurn(state, name);
      }
      return scope;
    } catch (RuntimeException | LinkageError ours) {
      fault = ours;
      return null;
    } finally {
      if (state != null) {
        state.busy = false;
      }
    }
  }

  private void awaitTurn(ThreadState state, String name) {
    try {
      refills.startTask(state, name);
    } catch (StackOverflowError | OutOfMemoryError exhausted) {
      // The scope is open by now, and the application must get it in order to close it.
    }
  }

  /** Closes a scope. One that is closed out of order, or by another thread, goes when it can. */
  void close(OpenScope scope) {
    ThreadState state = scope.state;
    OpenScope left = state.scope;
    while (left != null && left.closed()) {
      left = left.outer;
    }
    if (!Thread.currentThread().equals(state.thread) || state.busy || board.stopped) {
      state.scope = left;
      return;
    }
    state.busy = true;
    try {
      if (scope.named) {
        if (!state.task.large() || state.safety.deferring) {
          // A task that has not paid as it went pays now, or short ones would never wait.
          refills.payDebt(state);
        }
        switchTask(state, scope);
      } else {
        state.scope = left;
        long before = state.waitedNanos;
        refills.payDebt(state);
        scope.addOwnWait(state.waitedNanos - before);
      }
    } catch (RuntimeException | LinkageError ours) {
      fault = ours;
    } finally {
      state.scope = left;
      state.busy = false;
    }
  }

  /** Settles with the account that is being left. Debt stays if a no-wait scope is to pay it. */
  private void switchTask(ThreadState state, OpenScope scope) {
    refills.close(state);
    if (!scope.noWait) {
      refills.nextTask(state);
    }
  }

  private static int depth(ThreadState state) {
    int depth = 0;
    for (OpenScope scope = state.scope; scope != null; scope = scope.outer) {
      depth++;
    }
    return depth;
  }
}
