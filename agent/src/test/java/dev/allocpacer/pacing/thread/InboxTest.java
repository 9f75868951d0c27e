package dev.allocpacer.pacing.thread;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class InboxTest {
  private static final long SECOND = 1_000_000_000;

  private final Inbox inbox = new Inbox();
  private final BlockingQueue<String> queue = new LinkedBlockingQueue<>();

  private void serve(BlockingQueue<?> from, boolean light, long nowNanos) {
    for (int i = 0; i < 20; i++) {
      inbox.took(from, false, 0);
      if (inbox.isAlone()) {
        inbox.finished(light, nowNanos);
      }
    }
  }

  @Test
  void aThreadThatServesLightWorkAloneIsWantedOnlyWhileSomethingWaits() {
    serve(queue, true, 0);
    assertThat(inbox.isWanted(false)).isFalse();
    assertThat(inbox.isWanted(true)).as("under a lock, where it cannot look").isTrue();

    queue.add("get");
    assertThat(inbox.isWanted(false)).isTrue();
  }

  @Test
  void anotherThreadAtTheQueueCanServeIt() {
    serve(queue, true, 0);
    inbox.took(queue, true, 0);
    assertThat(inbox.servesLightWork()).isFalse();
  }

  @Test
  void aBacklogThatNeverEndsIsInNoHurry() {
    queue.add("row");
    serve(queue, true, 0);
    assertThat(inbox.isWanted(false)).isFalse();
  }

  @Test
  void lightWorkIsForgottenAfterTenSecondsOfHeavyTasks() {
    serve(queue, true, 0);
    serve(queue, false, 9 * SECOND);
    assertThat(inbox.servesLightWork()).isTrue();
    serve(queue, false, 11 * SECOND);
    assertThat(inbox.servesLightWork()).isFalse();
  }

  @Test
  void nothingQueuesBehindAThreadOfACachedPool() {
    serve(new SynchronousQueue<>(), true, 0);
    assertThat(inbox.servesLightWork()).isFalse();
  }

  @Test
  void aSchedulersTaskWaitsOnlyOnceItIsDue() {
    ScheduledThreadPoolExecutor scheduler = new ScheduledThreadPoolExecutor(1);
    try {
      Semaphore busy = new Semaphore(0);
      scheduler.execute(
          () -> {
            busy.release();
            try {
              Thread.sleep(60_000);
            } catch (InterruptedException shutDown) {
              // The test is over.
            }
          });
      busy.acquireUninterruptibly();
      scheduler.schedule(() -> {}, 1, TimeUnit.HOURS);
      serve(scheduler.getQueue(), true, 0);
      assertThat(inbox.servesLightWork()).isTrue();
      assertThat(inbox.isWanted(false)).isFalse();

      scheduler.execute(() -> {});
      assertThat(inbox.isWanted(false)).isTrue();
    } finally {
      scheduler.shutdownNow();
    }
  }
}
