package dev.allocpacer.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.pacing.account.Accounts;
import dev.allocpacer.pacing.account.WaitLedger;
import dev.allocpacer.pacing.signal.WaitCause;
import dev.allocpacer.pacing.thread.ThreadTable;
import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Waits;
import dev.allocpacer.threads.JvmHost;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BoundedStateTest {
  private final Accounts accounts = new Accounts(new Budget(Accounts.SHARES), new JvmHost(1 << 30));

  @ParameterizedTest
  @CsvSource({"pool-12-thread-3, pool-#-thread-#", "main, main", "7, #", "'', (unnamed)"})
  void aPoolIsAThreadsNameWithoutItsNumbers(String thread, String pool) {
    assertThat(Accounts.poolName(thread)).isEqualTo(pool);
  }

  @Test
  void theHundredHeaviestAreListedAndNoByteIsLostHoweverManyNamesComeAndGo() {
    long total = 0;
    for (int i = 1; i <= 5000; i++) {
      accounts.scope("scope " + i).addAllocated(i);
      total += i;
      if (i % 100 == 0) {
        accounts.retireLightest();
      }
    }
    List<Allocator> rows = accounts.view();
    assertThat(rows).hasSize(101);
    assertThat(rows.get(0).name()).isEqualTo("scope 5000");
    assertThat(rows.get(100).name()).isEqualTo("(other)");
    assertThat(rows.stream().mapToLong(Allocator::allocatedBytes).sum()).isEqualTo(total);
  }

  @Test
  void threadsThatHaveEndedAreForgotten() throws InterruptedException {
    ThreadTable table = new ThreadTable(new JvmHost(1 << 30));
    table.of(Thread.currentThread());
    for (int i = 0; i < 50; i++) {
      Thread thread = new Thread(() -> table.of(Thread.currentThread()));
      thread.start();
      thread.join();
    }
    table.sweep();
    assertThat(table.size()).isOne();
  }

  @Test
  void theHistogramHasEveryLevelBetweenTheLowestAndTheHighest() {
    WaitLedger ledger = new WaitLedger();
    for (long micros : new long[] {1000, 1900, 8000}) {
      ledger.waited(accounts.pool("a"), WaitCause.HEAP, micros * 1000);
    }
    assertThat(ledger.view().histogram())
        .containsExactly(
            new Waits.Level(1, 2, 2, 2.9),
            new Waits.Level(2, 4, 0, 0),
            new Waits.Level(4, 8, 0, 0),
            new Waits.Level(8, 16, 1, 8));
  }
}
