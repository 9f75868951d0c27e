package dev.allocpacer.pacing;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads every platform thread's counter about once a second. That gives the report its bytes while
 * the sites are disarmed, and shows allocators that the sites do not reach.
 */
final class Census {
  /** An account is out of reach if this much of the heap a second passes no site while armed. */
  private static final int UNHOOKED_HEAP_DIVISOR = 16;

  /** An agent that starts later than this was attached, and reports only what it has seen. */
  private static final long ATTACHED_AFTER_MILLIS = 10_000;

  private final Board board;
  private final ThreadTable threads;
  private final Accounts accounts;
  private final long unhookedBytesPerSecond =
      Runtime.getRuntime().maxMemory() / UNHOOKED_HEAP_DIVISOR;
  private boolean first = true;
  private long lastNanos = System.nanoTime();
  private int lastEpoch = -1;

  Census(Board board, ThreadTable threads, Accounts accounts) {
    this.board = board;
    this.threads = threads;
    this.accounts = accounts;
  }

  synchronized void take() {
    List<ThreadState> states = new ArrayList<>();
    for (Thread thread : JvmThreads.all()) {
      if (thread != null) {
        states.add(threads.of(thread));
      }
    }
    long[] ids = new long[states.size()];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = states.get(i).id;
    }
    long[] counters = JvmThreads.allocatedBytes(ids);
    boolean baseline =
        first && ManagementFactory.getRuntimeMXBean().getUptime() > ATTACHED_AFTER_MILLIS;
    for (int i = 0; i < ids.length; i++) {
      Identity identity = states.get(i).identify(accounts, board.rules);
      long bytes = states.get(i).takeUnreported(counters[i]);
      identity.pool.threadsCounted++;
      // While armed, virtual threads are charged under their own names.
      if (!baseline && !(states.get(i).carrier && board.armed)) {
        identity.account.allocatedBytes.addAndGet(bytes);
        identity.account.unhookedBytes += identity.service ? 0 : bytes;
      }
    }
    sumUp();
    threads.sweep();
    accounts.retireLightest();
  }

  private void sumUp() {
    long nowNanos = System.nanoTime();
    double seconds = (nowNanos - lastNanos) / 1e9;
    boolean longEnough = first || seconds > 0.5;
    int epoch = board.armed ? board.epoch : -1;
    for (int slot = 0; slot < accounts.extent(); slot++) {
      Account account = accounts.at(slot);
      if (account == null) {
        continue;
      }
      account.threads = account.threadsCounted;
      account.threadsCounted = 0;
      if (longEnough) {
        long total = account.allocatedBytes.get();
        long bytes = total - account.bytesAtLastCensus;
        account.bytesPerSecond = first ? 0 : bytes / seconds;
        if (epoch >= 0 && epoch == lastEpoch && bytes > 0) {
          account.outOfReach =
              account.unhookedBytes > Math.max(bytes * 0.75, unhookedBytesPerSecond * seconds);
        }
        account.bytesAtLastCensus = total;
        account.unhookedBytes = 0;
      }
    }
    if (longEnough) {
      lastNanos = nowNanos;
      lastEpoch = epoch;
      first = false;
    }
  }
}
