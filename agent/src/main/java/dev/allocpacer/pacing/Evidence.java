package dev.allocpacer.pacing;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.leak.LiveTrend;
import dev.allocpacer.leak.Origin;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.signal.Rules;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.thread.SharedTask;
import dev.allocpacer.pacing.thread.ThreadState;
import dev.allocpacer.snapshot.LargeTask;
import dev.allocpacer.snapshot.Waits;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** What pacing knows that the search for leaks and the warnings need, without a whole snapshot. */
public final class Evidence {
  private final Parts parts;
  private final LiveTrend liveTrend;

  Evidence(Parts parts, LiveTrend liveTrend) {
    this.parts = parts;
    this.liveTrend = liveTrend;
  }

  public LiveTrend liveTrend() {
    return liveTrend;
  }

  public Waits waits() {
    return parts.ledger.view();
  }

  public List<LargeTask> largestTasks() {
    return parts.heavyTasks.largest();
  }

  public long directBytes() {
    return parts.direct.view().peakBytes();
  }

  /** Asks for a collection of the whole heap, if the options allow the agent to. */
  public void askForCollection() {
    Rules rules = parts.control.rules();
    if (rules.enforced() && rules.settings().steerGc()) {
      parts.requests.ask();
    }
  }

  /** Returns the calling thread's work, or null if that is the JVM's or the agent's. */
  public @Nullable Origin origin() {
    Thread thread = Thread.currentThread();
    // A thread that attaches from native code has no id while it runs its own constructor.
    ThreadState state = AllocPacerHook.idOf(thread) == 0 ? null : parts.threads.of(thread);
    if (state == null || state.isCarrier() || !state.enter()) {
      return null;
    }
    try {
      Identity identity = state.identify(parts.accounts, parts.control.rules());
      SharedTask shared = state.part().open();
      Task task = shared != null ? shared.whole() : state.tasks().holder();
      return identity.isService() ? null : new Origin(identity.ownerName(), new InFlight(task));
    } finally {
      state.leave();
    }
  }

  /** No lambda, since linking one in the middle of an application's allocation loads classes. */
  private static final class InFlight implements BooleanSupplier {
    private final Task task;
    private final long serial;

    InFlight(Task task) {
      this.task = task;
      serial = task.serial();
    }

    @Override
    public boolean getAsBoolean() {
      return task.serial() == serial && task.willEnd();
    }
  }
}
