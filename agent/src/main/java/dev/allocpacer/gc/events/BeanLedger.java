package dev.allocpacer.gc.events;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Records each pause and cycle that the beans count exactly once, whether its notification comes in
 * time, late or never. A bean numbers them from 1.
 */
final class BeanLedger {
  private final Map<String, Account> accounts = new HashMap<>();
  private final Adapter adapter;
  private final PhaseTable table;
  private final Setbacks setbacks;
  private final Runnable onCollectionEnd;
  private long unannounced;
  private boolean closed;

  BeanLedger(Adapter adapter, PhaseTable table, Setbacks setbacks, Runnable onCollectionEnd) {
    this.adapter = adapter;
    this.table = table;
    this.setbacks = setbacks;
    this.onCollectionEnd = onCollectionEnd;
  }

  synchronized void accept(Notice notice, long number) {
    Account account = accountOf(notice.bean());
    if (closed || number <= account.latest) {
      return;
    }
    account.latest = number;
    account.count++;
    account.nanos += notice.nanos();
    notifyAll();
    giveUpOn(notice.bean(), number - 1);
    Setback setback = adapter.setbackOf(notice);
    account.failing = setback != null;
    if (setback != null && number > account.judged) {
      setbacks.add(setback);
    } else if (setback != null) {
      setbacks.passOn(setback);
    } else if (number > account.beforeAgent && number <= account.judged) {
      Setback guessed = guessFor(notice.bean());
      if (guessed != null) {
        setbacks.takeBack(guessed);
      }
    }
    account.judged = Math.max(account.judged, number);
    if (timedElsewhere(notice, number)) {
      table.handover.left(adapter.phaseOf(notice), notice.nanos());
    } else {
      adapter.record(notice, table);
    }
    if (adapter.endsCollection(notice)) {
      onCollectionEnd.run();
    }
  }

  /** Counts the setbacks among a bean's first collections whose notifications have been lost. */
  synchronized void giveUpOn(String bean, long number) {
    Account account = accountOf(bean);
    if (number > account.judged) {
      Setback setback = guessFor(bean);
      // Where only its notification tells what a pause was, that may still come.
      if (setback != null) {
        setbacks.addMissed(setback, number - account.judged);
        account.judged = number;
      }
    }
  }

  private @Nullable Setback guessFor(String bean) {
    return adapter.setbackOf(new Notice(bean, "", "", 0, false));
  }

  /**
   * Takes a bean's count. In a spiral of full collections their notifications fall ever further
   * behind, so those that are overdue are taken to be like the last one that came, until they tell
   * otherwise.
   */
  synchronized void followSpiral(String bean, long count) {
    Account account = accountOf(bean);
    if (account.failing && count > account.latest + 1) {
      giveUpOn(bean, count);
    }
  }

  /** Leaves a bean's first collections out of the setbacks, because they came before the agent. */
  synchronized void beginAfter(String bean, long number) {
    Account account = accountOf(bean);
    account.beforeAgent = number;
    account.judged = Math.max(account.judged, number);
  }

  /** Makes up for missed notifications from a bean's last collection and its total time. */
  synchronized void catchUp(Notice last, long number, long totalNanos) {
    Account account = accountOf(last.bean());
    long missed = number - account.count;
    if (missed <= 0) {
      return;
    }
    if (!timedElsewhere(last, number)) {
      table.recordSeveral(adapter.phaseOf(last), missed, totalNanos - account.nanos, last.nanos());
    }
    if (adapter.endsCollection(last)) {
      unannounced += missed;
    }
    account.latest = number;
    account.count = number;
    account.nanos = totalNanos;
  }

  /** Leaves the pauses after these counts to Flight Recorder. */
  synchronized void handOver(Map<String, Long> counts) {
    counts.forEach((bean, count) -> accountOf(bean).handedOverAfter = count);
  }

  /** Times the pauses after these counts again, because Flight Recorder has stopped. */
  synchronized void takeBack(Map<String, Long> counts) {
    counts.forEach((bean, count) -> accountOf(bean).takenBackAfter = count);
  }

  /** Waits until the notifications up to these counts have come, or the time is up. */
  synchronized void await(Map<String, Long> counts, long nanos) throws InterruptedException {
    long deadline = System.nanoTime() + nanos;
    for (Map.Entry<String, Long> count : counts.entrySet()) {
      Account account = accountOf(count.getKey());
      while (account.latest < count.getValue() && deadline - System.nanoTime() > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
      }
    }
  }

  synchronized void close() {
    adapter.flush(table);
    table.handover.settle(table);
    setbacks.close();
    closed = true;
  }

  /** Returns how many collections are known only from the beans' totals. */
  synchronized long unannounced() {
    return unannounced;
  }

  private boolean timedElsewhere(Notice notice, long number) {
    Account account = accountOf(notice.bean());
    return number > account.handedOverAfter
        && number <= account.takenBackAfter
        && adapter.flightRecorderTimes(notice);
  }

  private Account accountOf(String bean) {
    Account account = accounts.get(bean);
    if (account == null) {
      account = new Account();
      accounts.put(bean, account);
    }
    return account;
  }

  /** What has been seen of one bean. */
  private static final class Account {
    long latest;
    long beforeAgent;

    /** Up to this number, collections have been counted as setbacks or not. */
    long judged;

    /** Whether the last notification told of a setback. */
    boolean failing;

    long count;
    long nanos;
    long handedOverAfter = Long.MAX_VALUE;
    long takenBackAfter = Long.MAX_VALUE;
  }
}
