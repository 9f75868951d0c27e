package dev.allocpacer.agent;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.hook.AllocPacerRuntime;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Nearly stops the application's threads at their allocations, in a JVM that is about to be halted.
 * The collector then rests, and the report gets the processor and what is left of the heap.
 */
final class Standstill extends AllocPacerRuntime {
  /** Each wait ends, because the thread may hold a lock that the report needs. */
  private static final long WAIT_NANOS = 50_000_000;

  /** The group of the JVM's own threads and of the agent's. */
  private final ThreadGroup exempt;

  Standstill(ThreadGroup exempt) {
    this.exempt = exempt;
  }

  /** Takes the pacer's place at the hook, for good. */
  void begin() {
    AllocPacerHook.connect(this);
    AllocPacerHook.arm(true);
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void on(int event, @Nullable Object subject, long bytes) {
    if (event == REFILL && Thread.currentThread().getThreadGroup() != exempt) {
      LockSupport.parkNanos(WAIT_NANOS);
    }
  }
}
