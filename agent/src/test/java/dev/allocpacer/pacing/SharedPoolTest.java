package dev.allocpacer.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.pacing.account.Accounts;
import dev.allocpacer.pacing.signal.WaitCause;
import dev.allocpacer.pacing.thread.OpenScope;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SharedPoolTest {
  private static final long MAX_BYTES = 1L << 30;

  private final AtomicBoolean done = new AtomicBoolean();
  private RunningPacer running;

  @AfterEach
  void stop() {
    done.set(true);
    running.close();
  }

  private static void runTask(Object work, Runnable body) {
    AllocPacerHook.jobBegins(work);
    body.run();
    AllocPacerHook.jobEnds();
  }

  /** Keeps pacing on, with a light thread to protect. */
  private void startTrouble() {
    RunningPacer.start(
        "light",
        () -> {
          while (!done.get()) {
            running.pacer.noteTrouble();
            RunningPacer.allocate(20);
            LockSupport.parkNanos(2_000_000);
          }
        });
    RunningPacer.await(
        () -> {
          RunningPacer.allocate(20);
          return running.pacer.view().status().state().equals("pacing");
        });
  }

  @Test
  void tasksThatEachHaveANameOfTheirOwnWaitTogether() throws Exception {
    running = new RunningPacer("max-delay=20ms,tolerance=0ms", Collector.ZGC, 1L << 30, 1L << 30);
    startTrouble();
    RunningPacer.on(
        "worker",
        () -> {
          long waitedNanos = 0;
          // Too few to fill the table of accounts, whose overflow is judged together anyway.
          for (int i = 0; i < Accounts.CAPACITY / 2 && waitedNanos == 0; i++) {
            OpenScope scope = RunningPacer.open("request " + i);
            RunningPacer.allocate(1000);
            scope.run();
            waitedNanos = scope.getAsLong();
            LockSupport.parkNanos(1_000_000);
          }
          assertThat(waitedNanos).isPositive();
        });
    assertThat(running.allocator("light").waits()).isZero();
  }

  @Test
  void halfOfAPoolThatServesSmallTasksIsKeptFromWaitingForTheCollector() {
    running = new RunningPacer("max-delay=20s,tolerance=0ms", Collector.ZGC, MAX_BYTES, 0);
    startTrouble();
    List<Thread> pool = new CopyOnWriteArrayList<>();
    CountDownLatch counted = new CountDownLatch(1);
    for (int i = 0; i < 4; i++) {
      RunningPacer.start(
          "pool-" + i,
          () -> {
            // Until it has served a large task, its other tasks are not small.
            runTask("export", () -> RunningPacer.allocate(4000));
            pool.add(Thread.currentThread());
            RunningPacer.await(() -> counted.getCount() == 0);
            for (int small = 0; small < 20; small++) {
              runTask("row", () -> RunningPacer.allocate(20));
            }
            AllocPacerHook.jobBegins("export");
            while (!done.get()) {
              RunningPacer.allocate(1);
            }
          });
    }
    RunningPacer.await(() -> pool.size() == 4);
    // A view takes a census, which counts the pool.
    running.pacer.view();
    // Garbage fills the heap. The tasks have room, for which all of them could have to wait.
    running.usedBytes = MAX_BYTES;
    counted.countDown();
    RunningPacer.await(
        () -> waiting(pool, WaitCause.values()) >= 2 && running.waits().deferred() > 0);
    // The others go on until they lack room. The waits are 20 s long.
    for (int look = 0; look < 100; look++) {
      assertThat(waiting(pool, WaitCause.HEAP)).isLessThanOrEqualTo(2);
      LockSupport.parkNanos(1_000_000);
    }
  }

  @Test
  void aThreadIsNotHeldForTheCollectorWhileLightWorkWaitsInItsOwnQueue() throws Exception {
    running = new RunningPacer("max-delay=20s,tolerance=0ms", Collector.ZGC, MAX_BYTES, 0);
    startTrouble();
    BlockingQueue<Runnable> queue = new LinkedBlockingQueue<>();
    AtomicReference<Thread> partition = new AtomicReference<>();
    RunningPacer.start(
        "partition",
        () -> {
          partition.set(Thread.currentThread());
          while (!done.get()) {
            AllocPacerHook.taking(queue);
            RunningPacer.await(() -> !queue.isEmpty() || done.get());
            Runnable work = queue.poll();
            AllocPacerHook.taken(work);
            Objects.requireNonNullElse(work, () -> {}).run();
          }
        });
    for (int i = 0; i < 20; i++) {
      CompletableFuture.runAsync(() -> RunningPacer.allocate(1), queue::add).get();
      LockSupport.parkNanos(5_000_000);
    }
    running.usedBytes = MAX_BYTES;
    AtomicBoolean lastLap = new AtomicBoolean();
    queue.add(
        () -> {
          while (!lastLap.get()) {
            RunningPacer.allocate(1);
          }
          // Far more than a full heap's allowance is in the time that the test has.
          RunningPacer.allocate((int) (MAX_BYTES / 2 >> 10));
        });
    RunningPacer.await(() -> LockSupport.getBlocker(partition.get()) == WaitCause.HEAP);

    lastLap.set(true);
    Future<?> light = CompletableFuture.runAsync(() -> {}, queue::add);

    light.get(15, TimeUnit.SECONDS);
    assertThat(running.waits().deferrals()).anyMatch(each -> each.reason().equals("busy-pool"));
  }

  private static long waiting(List<Thread> pool, WaitCause... causes) {
    return pool.stream()
        .map(LockSupport::getBlocker)
        .filter(Arrays.asList(causes)::contains)
        .count();
  }
}
