package dev.allocpacer.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.pacing.signal.WaitCause;
import dev.allocpacer.pacing.thread.OpenScope;
import dev.allocpacer.threads.JvmThreads;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class SafeWaitingTest {
  /** The burst is 100 KB, so a few hundred KB is sure to run up debt. */
  private static final String LIMITED = "limit=hog*:1MB/s,max-delay=20ms";

  private RunningPacer running = new RunningPacer(LIMITED);

  @AfterEach
  void stop() {
    running.close();
  }

  private void restart(String options) {
    running.close();
    running = new RunningPacer(options);
  }

  private void assertNoWaits() {
    assertThat(running.waits().waits()).isZero();
  }

  @Test
  void onlyThreadsThatMatchALimitWaitAndProtectBeatsIt() throws Exception {
    restart(LIMITED + ",protect=hog-safe");
    RunningPacer.on("other", () -> RunningPacer.allocate(4000));
    RunningPacer.on("hog-safe", () -> RunningPacer.allocate(4000));
    assertNoWaits();
    restart("limit=hog*:1MB/s");
    RunningPacer.on("hog-1", () -> RunningPacer.allocate(300));
    assertThat(running.allocator("hog-#").waits()).isPositive();
  }

  @Test
  void aLimitAndProtectMatchAPoolsNameAsTheReportPrintsIt() throws Exception {
    restart("limit=batch-#:1MB/s,limit=web-*:1MB/s,protect=web-#");
    RunningPacer.on("web-17", () -> RunningPacer.allocate(300));
    assertNoWaits();
    RunningPacer.on("batch-17", () -> RunningPacer.allocate(300));
    assertThat(running.allocator("batch-#").waits()).isPositive();
  }

  /** Has the hook called straight from the JDK's code, as a rewritten site there would. */
  private static void countEach(Collection<Integer> lengths) {
    lengths.forEach(AllocPacerHook::array1);
  }

  @Test
  void aThreadWaitsInAPlainCollectionButNotInAConcurrentOne() throws Exception {
    List<Integer> lengths = Collections.nCopies(2, 300_000);
    RunningPacer.on("hog", () -> countEach(new ConcurrentLinkedQueue<>(lengths)));
    assertNoWaits();
    RunningPacer.on("hog", () -> countEach(new ArrayList<>(lengths)));
    assertThat(running.waits().waits()).isPositive();
  }

  @Test
  void aClassLoaderThatOverridesLoadingDoesNotWait() throws Exception {
    class Overriding extends ClassLoader {
      @Override
      public Class<?> loadClass(String name) {
        RunningPacer.allocate(3000);
        return Object.class;
      }
    }

    RunningPacer.on("hog", () -> new Overriding().loadClass("x"));
    assertNoWaits();
  }

  @Test
  void inACrowdAThreadWithAGoodRecordStillDoesNotWaitInAClassInitialiser() throws Exception {
    restart("limit=crowd-*:1KB/s,limit=hog:4MB/s,max-delay=50s");
    for (int i = 0; i < 40; i++) {
      RunningPacer.start("crowd-" + i, () -> RunningPacer.allocate(2000));
    }
    RunningPacer.on(
        "hog",
        () -> {
          OpenScope scope = RunningPacer.open("work");
          RunningPacer.allocate(5000);
          long waitedNanos = scope.getAsLong();
          assertThat(waitedNanos).isPositive();
          RunningPacer.sink = new GreedyInACrowd();
          assertThat(scope.getAsLong()).isEqualTo(waitedNanos);
        });
  }

  private static final class GreedyInACrowd {
    static {
      RunningPacer.allocate(3000);
    }
  }

  @Test
  void aMaxDelayOfUnderAMillisecondIsKept() throws Exception {
    restart("limit=hog:1KB/s,max-delay=250us");
    RunningPacer.on("hog", () -> RunningPacer.allocate(500));
    assertThat(running.waits().histogram().get(0).toMillis()).isOne();
  }

  @Test
  void aParkPermitSurvivesAWait() throws Exception {
    restart("limit=hog*:1MB/s");
    RunningPacer.on(
        "hog",
        () -> {
          LockSupport.unpark(Thread.currentThread());
          RunningPacer.allocate(300);
          LockSupport.park();
        });
    assertThat(running.waits().waits()).isPositive();
  }

  @Test
  void anInterruptEndsAWaitIsKeptAndDefersTheDebt() throws Exception {
    restart("limit=hog*:1KB/s,max-delay=50s");
    AtomicReference<Thread> hog = new AtomicReference<>();
    Future<?> done =
        RunningPacer.start(
            "hog",
            () -> {
              hog.set(Thread.currentThread());
              RunningPacer.allocate(1000);
              assertThat(Thread.interrupted()).isTrue();
            });
    RunningPacer.await(
        () -> hog.get() != null && LockSupport.getBlocker(hog.get()) == WaitCause.LIMIT);
    hog.get().interrupt();
    done.get();
    assertThat(running.waits().waits()).isOne();
    assertThat(running.waits().deferred()).isPositive();
  }

  @Test
  void aMonitorsHolderPaysAfterLeavingIt() throws Exception {
    assertPaysAfterwards(
        body -> {
          synchronized (this) {
            body.run();
          }
        });
  }

  @Test
  void aLocksHolderPaysAfterLeavingIt() throws Exception {
    ReentrantLock lock = new ReentrantLock();
    Object sync = synchronizerOf(lock);
    assertPaysAfterwards(
        body -> {
          AllocPacerHook.locking(sync);
          lock.lock();
          body.run();
          lock.unlock();
        });
  }

  @Test
  void aReadLocksHolderPaysAfterLeavingIt() throws Exception {
    ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
    Object sync = synchronizerOf(lock);
    assertPaysAfterwards(
        body -> {
          AllocPacerHook.locking(sync);
          lock.readLock().lock();
          body.run();
          lock.readLock().unlock();
        });
  }

  @Test
  void aNoWaitScopeWaitsOnLeaving() throws Exception {
    RunningPacer.on(
        "hog",
        () -> {
          OpenScope scope = RunningPacer.open(null);
          RunningPacer.allocate(2000);
          assertThat(scope.getAsLong()).isZero();
          scope.run();
          assertThat(scope.getAsLong()).isPositive();
        });
  }

  static Object synchronizerOf(Object lock) throws ReflectiveOperationException {
    java.lang.reflect.Field field = lock.getClass().getDeclaredField("sync");
    field.setAccessible(true);
    return field.get(lock);
  }

  private void assertPaysAfterwards(Consumer<Runnable> underLock) throws Exception {
    RunningPacer.on(
        "hog",
        () -> {
          OpenScope scope = RunningPacer.open("work");
          underLock.accept(() -> RunningPacer.allocate(600));
          assertThat(scope.getAsLong()).isZero();
          scope.run();
          assertThat(scope.getAsLong()).isPositive();
        });
  }

  @Test
  void aThreadThatOthersAreBlockedOnIsReleased() throws Exception {
    restart("limit=hog*:1KB/s,max-delay=50s");
    // Taken without the hook's knowledge, as a lock is that was taken before arming.
    ReentrantLock lock = new ReentrantLock();
    AtomicReference<Thread> hog = new AtomicReference<>();
    Future<?> done =
        RunningPacer.start(
            "hog",
            () -> {
              hog.set(Thread.currentThread());
              lock.lock();
              RunningPacer.sink = new byte[AllocPacerHook.array1(8 << 20)];
              lock.unlock();
            });
    RunningPacer.await(
        () -> hog.get() != null && LockSupport.getBlocker(hog.get()) == WaitCause.LIMIT);
    lock.lock();
    done.get();
    assertThat(running.waits().waitedMillis()).isLessThan(25_000);
  }

  @Test
  void aClassInitialiserDoesNotWait() throws Exception {
    RunningPacer.on("hog", () -> RunningPacer.sink = new Greedy());
    assertNoWaits();
    assertThat(running.waits().deferred()).isPositive();
  }

  private static final class Greedy {
    static {
      RunningPacer.allocate(3000);
    }
  }

  @Test
  void theInnermostScopeIsChargedAndShortScopesPayToo() throws Exception {
    restart("limit=export:1MB/s");
    RunningPacer.on(
        "worker",
        () -> {
          OpenScope outer = RunningPacer.open("request");
          for (int i = 0; i < 60; i++) {
            OpenScope inner = RunningPacer.open("export");
            RunningPacer.allocate(4);
            inner.run();
          }
          outer.run();
          assertThat(outer.getAsLong()).isPositive();
        });
    assertThat(running.allocator("export").waits()).isPositive();
    assertThat(running.allocator("export").allocatedBytes()).isGreaterThan(60 * 4096);
    assertThat(running.allocator("request").waits()).isZero();
  }

  @Test
  void observingWorksOutTheWaitsAndMakesNone() throws Exception {
    restart(LIMITED + ",mode=observe");
    RunningPacer.on("hog", () -> RunningPacer.allocate(5000));
    assertNoWaits();
    assertThat(running.allocator("hog").wouldWaitMillis()).isPositive();
  }

  @Test
  void aRefillThatDoesNotWaitAllocatesNothing() throws Exception {
    restart("limit=1000GB/s");
    RunningPacer.on(
        "hog",
        () -> {
          long before = 0;
          for (int i = 0; i < 2000; i++) {
            before = i == 1000 ? JvmThreads.allocatedBytes() : before;
            AllocPacerHook.setCountdown(AllocPacerHook.idOf(Thread.currentThread()), 0);
            AllocPacerHook.object();
            AllocPacerHook.jobEnds();
          }
          assertThat(JvmThreads.allocatedBytes() - before).isZero();
        });
  }
}
