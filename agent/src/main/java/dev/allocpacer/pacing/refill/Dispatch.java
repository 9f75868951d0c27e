package dev.allocpacer.pacing.refill;

import dev.allocpacer.frameworks.Frameworks;
import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.hook.AllocPacerRuntime;
import dev.allocpacer.pacing.task.WorkNames;
import dev.allocpacer.pacing.thread.Owners;
import dev.allocpacer.pacing.thread.ThreadState;
import dev.allocpacer.pacing.thread.ThreadTable;
import dev.allocpacer.threads.Host;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Where the hook enters the agent, on an application thread. */
public final class Dispatch extends AllocPacerRuntime {
  private final Host host;
  private final ThreadTable threads;
  private final Refills refills;
  private final Boundaries boundaries;
  private final RouteCalls routes;
  private final QueueCalls queues;
  private final HandOvers handOvers;

  public Dispatch(
      Host host,
      ThreadTable threads,
      Refills refills,
      Boundaries boundaries,
      RouteCalls routes,
      QueueCalls queues,
      HandOvers handOvers) {
    this.host = host;
    this.threads = threads;
    this.refills = refills;
    this.boundaries = boundaries;
    this.routes = routes;
    this.queues = queues;
    this.handOvers = handOvers;
  }

  @Override
  public void on(int event, @Nullable Object subject, long bytes) {
    Thread thread = host.currentThread();
    long id = AllocPacerHook.idOf(thread);
    ThreadState state = threads.find(id);
    // A thread that attaches from native code has no id while it runs its own constructor.
    if (state == null && id != 0 && (!host.isVirtual(thread) || needsState(event, thread))) {
      state = threads.of(thread);
    }
    // A carrier runs the scheduler, in which nothing may be done but to keep the sites quiet.
    if (state == null || (state.isCarrier() && event != REFILL) || !state.enter()) {
      return;
    }
    try {
      handle(state, event, subject, bytes);
    } finally {
      state.leave();
    }
  }

  /** Most virtual threads never allocate enough to need one. */
  private boolean needsState(int event, Thread thread) {
    return switch (event) {
      case REFILL, LOCKING, RESERVE_DIRECT, ROUTE_ENTERS -> true;
      case JOB_BEGINS, REQUEST_BEGINS -> boundaries.followsVirtualThreads();
      case THREAD_BEGINS -> boundaries.followsVirtualThreads() || handOvers.isHanded(thread);
      default -> false;
    };
  }

  private void handle(ThreadState state, int event, @Nullable Object subject, long bytes) {
    switch (event) {
      case REFILL -> {
        handOvers.refilling(state);
        refills.refill(state, bytes);
      }
      case LOCKING -> state.locks().note(Objects.requireNonNull(subject));
      case RESERVE_DIRECT -> refills.reserveDirect(state, bytes);
      case DIRECT_REFUSED -> refills.directRefused(state);
      case JOB_BEGINS -> boundaries.beginJob(state, subject);
      case WORKER_BEGINS ->
          boundaries.beginJob(state, WorkNames.unwrap(Objects.requireNonNull(subject)));
      case JOB_ENDS -> boundaries.endJob(state);
      case PIECE_BEGINS -> boundaries.beginPiece(state, Objects.requireNonNull(subject));
      case PIECE_ENDS -> boundaries.endPiece(state);
      case REQUEST_BEGINS -> boundaries.beginRequest(state, subject);
      case REQUEST_ENDS -> boundaries.endRequest(state);
      case THREAD_BEGINS -> boundaries.beginThread(state, Objects.requireNonNull(subject));
      case ROUTE_ENTERS ->
          routes.enter(state, (int) bytes, (@Nullable Object[]) Objects.requireNonNull(subject));
      case ROUTE_EXITS ->
          routes.exit(state, (int) bytes, (@Nullable Object[]) Objects.requireNonNull(subject));
      case HANDS_OVER -> handOvers.handOver(state, Objects.requireNonNull(subject), (int) bytes);
      case STARTS -> {
        refills.beforeStart(state);
        handOvers.handOver(state, Objects.requireNonNull(subject), Owners.NO_POOL);
      }
      case FORKS -> handOvers.fork(state, Objects.requireNonNull(subject));
      case HANDED_BEGINS -> boundaries.beginHanded(state, Objects.requireNonNull(subject));
      case HANDED_ENDS -> boundaries.endHanded(state, Objects.requireNonNull(subject));
      case TAKING -> queues.taking(state, subject);
      case TAKEN -> queues.taken(state, subject);
      case THREAD_EXIT -> boundaries.endThread(state);
      case SELECTED -> Frameworks.selectorRuns(subject);
      default -> {}
    }
  }
}
