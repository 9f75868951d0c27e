package dev.allocpacer.pacing.upkeep;

import dev.allocpacer.pacing.account.Account;
import dev.allocpacer.pacing.account.Accounts;
import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.signal.ControlState;
import dev.allocpacer.pacing.thread.ThreadState;
import dev.allocpacer.pacing.thread.ThreadTable;
import dev.allocpacer.threads.JvmThreads;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads every platform thread's counter about once a second. That gives the report its bytes while
 * the sites are disarmed, and shows allocators that the sites do not reach.
 */
public final class Census {
  /** An account is out of reach if this share of the heap a second passes no site while armed. */
  private static final double UNHOOKED_HEAPS_PER_SECOND = 1 / 16.0;

  /** An agent that starts later than this was attached, and reports only what it has seen. */
  private static final long ATTACHED_AFTER_MILLIS = 10_000;

  /** A census sooner than this after the last says little about rates. */
  private static final double MIN_SECONDS = 0.5;

  private final ControlState control;
  private final ThreadTable threads;
  private final Accounts accounts;
  private boolean first = true;
  private long lastNanos = System.nanoTime();
  private int lastEpoch = -1;

  public Census(ControlState control, ThreadTable threads, Accounts accounts) {
    this.control = control;
    this.threads = threads;
    this.accounts = accounts;
  }

  public synchronized void take() {
    List<ThreadState> states = new ArrayList<>();
    for (Thread thread : JvmThreads.all()) {
      if (thread != null) {
        states.add(threads.of(thread));
      }
    }
    long[] ids = new long[states.size()];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = states.get(i).id();
    }

    long[] counters = JvmThreads.allocatedBytes(ids);
    boolean baseline =
        first && ManagementFactory.getRuntimeMXBean().getUptime() > ATTACHED_AFTER_MILLIS;
    for (int i = 0; i < ids.length; i++) {
      ThreadState state = states.get(i);
      Identity identity = state.identify(accounts, control.rules());
      long bytes = state.takeUnreported(state.withoutOwnBytes(counters[i]));
      identity.pool().tasks().countThread();

      // While armed, virtual threads are charged under their own names.
      if (baseline || (state.isCarrier() && control.armed())) {
        continue;
      }
      if (identity.isService()) {
        identity.account().addAllocated(bytes);
      } else {
        identity.account().addUnhooked(bytes);
      }
    }
    sumUp();
    threads.sweep();
    accounts.retireLightest();
  }

  private void sumUp() {
    long nowNanos = System.nanoTime();
    double seconds = first ? Double.POSITIVE_INFINITY : (nowNanos - lastNanos) / 1e9;
    int epoch = control.armed() ? control.epoch() : -1;
    double unhookedBytes = UNHOOKED_HEAPS_PER_SECOND * Runtime.getRuntime().maxMemory() * seconds;
    for (int slot = 0; slot < accounts.extent(); slot++) {
      Account account = accounts.at(slot);
      if (account != null) {
        account.tasks().endCount();
        if (seconds > MIN_SECONDS) {
          account.endCensus(seconds, epoch >= 0 && epoch == lastEpoch ? unhookedBytes : -1);
        }
      }
    }
    if (seconds > MIN_SECONDS) {
      lastNanos = nowNanos;
      lastEpoch = epoch;
      first = false;
    }
  }
}
