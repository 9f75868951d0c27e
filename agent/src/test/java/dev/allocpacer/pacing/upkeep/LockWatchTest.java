package dev.allocpacer.pacing.upkeep;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.pacing.signal.WaiterCounts;
import dev.allocpacer.pacing.thread.ThreadTable;
import dev.allocpacer.threads.JvmHost;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class LockWatchTest {
  private static final long SECOND = 1_000_000_000;

  private final AtomicInteger wakes = new AtomicInteger();
  private final WaiterCounts waiters = new WaiterCounts(wakes::incrementAndGet);
  private final LockWatch watch = new LockWatch(new ThreadTable(new JvmHost(1 << 30)), waiters);

  private void waitOnce() {
    waiters.add(1, true, false);
    waiters.add(-1, true, false);
  }

  @Test
  void itSleepsUntilAThreadWaits() {
    assertThat(watch.step()).isGreaterThan(10 * SECOND);
    waitOnce();
    waitOnce();
    assertThat(wakes).hasValue(1);
  }

  @Test
  void afterTheLastWaitItGoesBackToSleepAndTheNextOneWakesIt() {
    waitOnce();
    assertThat(watch.step()).isLessThan(SECOND);
    assertThat(watch.step()).isGreaterThan(10 * SECOND);
    waitOnce();
    assertThat(wakes).hasValue(2);
  }
}
