package dev.allocpacer.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.config.Settings;
import dev.allocpacer.log.Log;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class HousekeepingTest {
  private static final long SECOND = 1_000_000_000;

  private final Board board = new Board(new Rules(Settings.defaults()));
  private final ThreadTable threads = new ThreadTable();
  private final Housekeeping housekeeping =
      new Housekeeping(
          board,
          new Census(board, threads, new Accounts(new Budget(Accounts.SHARES + 1))),
          new LockWatch(threads),
          new Journal(new Log(Log.Level.OFF, line -> {}), () -> {}),
          new AtomicLong());

  @Test
  void armedSitesAloneDoNotKeepTheLockWatchAwake() {
    board.armed = true;
    assertThat(housekeeping.step()).isEqualTo(SECOND);
  }

  @Test
  void aCensusForgetsEarlierWaitsSoThatTheNextOneWakesTheWatch() {
    board.waitedOfLate = true;
    assertThat(housekeeping.step()).isEqualTo(SECOND);
    assertThat(board.waitedOfLate).isFalse();
  }
}
