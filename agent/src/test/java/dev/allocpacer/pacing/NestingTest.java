package dev.allocpacer.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.pacing.signal.WaitCause;
import dev.allocpacer.pacing.thread.OpenScope;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An inner task ends nothing of the outer one's. */
@Timeout(60)
class NestingTest {
  private static final long MAX_BYTES = 256 << 20;
  private static final int HEAVY_KB = (int) (MAX_BYTES / 100 >> 10);

  /** Ways to run an inner task. */
  enum Inner {
    FORWARD(
        () -> {
          AllocPacerHook.requestBegins("forward");
          AllocPacerHook.requestEnds();
        }),
    PIECE(
        () -> {
          AllocPacerHook.pieceBegins("piece");
          AllocPacerHook.pieceEnds();
        }),
    SCOPE(() -> RunningPacer.open("inner").run());

    final Runnable run;

    Inner(Runnable run) {
      this.run = run;
    }
  }

  private RunningPacer running;

  @AfterEach
  void stop() {
    running.close();
  }

  private static void inRequest(Runnable body) {
    AllocPacerHook.jobBegins("connection");
    AllocPacerHook.requestBegins("request");
    body.run();
    AllocPacerHook.requestEnds();
    AllocPacerHook.jobEnds();
  }

  @ParameterizedTest
  @EnumSource
  void itKeepsItsLocks(Inner inner) throws Exception {
    running = new RunningPacer("limit=hog:1MB/s,max-delay=20ms");
    ReentrantLock lock = new ReentrantLock();
    Object sync = SafeWaitingTest.synchronizerOf(lock);
    RunningPacer.on(
        "hog",
        () ->
            inRequest(
                () -> {
                  AllocPacerHook.locking(sync);
                  lock.lock();
                  inner.run.run();
                  RunningPacer.allocate(300);
                  assertThat(running.waits().waits()).isZero();
                  lock.unlock();
                }));
    assertThat(running.waits().waits()).as("it pays before it ends").isPositive();
  }

  @ParameterizedTest
  @EnumSource
  void itKeepsItsDebt(Inner inner) throws Exception {
    running = new RunningPacer("limit=hog:1MB/s,max-delay=20ms");
    RunningPacer.on(
        "hog",
        () ->
            inRequest(
                () -> {
                  OpenScope noWait = RunningPacer.open(null);
                  RunningPacer.allocate(600);
                  inner.run.run();
                  noWait.run();
                  assertThat(noWait.getAsLong()).isPositive();
                }));
  }

  @ParameterizedTest
  @EnumSource
  void itKeepsItsPlaceBeforeAYoungerTask(Inner inner) throws Exception {
    // The limit arms the sites: this heap shows no allocation that would.
    running =
        RunningPacer.timeless("limit=nobody:1MB/s,steer-gc=false", MAX_BYTES, MAX_BYTES * 9 / 10);
    AtomicReference<Thread> younger = new AtomicReference<>();
    AtomicBoolean held = new AtomicBoolean();
    AtomicBoolean done = new AtomicBoolean();
    Runnable second =
        () -> {
          younger.set(Thread.currentThread());
          inRequest(
              () -> {
                RunningPacer.allocate(10 * HEAVY_KB);
                // It must not end before the controller's first look at the two.
                while (!held.get()) {
                  step();
                }
              });
          done.set(true);
        };
    Runnable first =
        () -> {
          RunningPacer.allocate(4 * HEAVY_KB);
          // Of two tasks that have only just turned heavy, either may become the head.
          running.awaitTick();
          RunningPacer.start("pool-2", second);
          while (younger.get() == null || LockSupport.getBlocker(younger.get()) != WaitCause.TURN) {
            step();
          }
          held.set(true);
          for (int i = 0; i < 100; i++) {
            inner.run.run();
            step();
          }
          assertThat(done).isFalse();
        };
    RunningPacer.on("pool-1", () -> inRequest(first));
    RunningPacer.await(done::get);
  }

  private static void step() {
    RunningPacer.allocate(1);
    LockSupport.parkNanos(1_000_000);
  }
}
