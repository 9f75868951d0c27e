package dev.allocpacer.timing;

import static dev.allocpacer.timing.Recurrence.AGGREGATED;
import static dev.allocpacer.timing.Recurrence.SET_ONCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.sun.management.ThreadMXBean;
import dev.allocpacer.snapshot.Phase;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class PhaseRecorderTest {
  private static final long MS = 1_000_000;

  private final PhaseRecorder recorder = new PhaseRecorder();

  private Phase row(String id) {
    return recorder.phases().stream().filter(row -> row.id().equals(id)).findAny().orElseThrow();
  }

  @Test
  void rowsComeInTreeOrderAndAnIdIsThePath() {
    PhaseNode mark = recorder.phase(null, "Pause Final Mark", SET_ONCE);
    recorder.phase(null, "Never Happened", SET_ONCE);
    recorder.record(recorder.phase(null, "Concurrent cleanup", SET_ONCE), MS);
    recorder.record(recorder.phase(mark, "Manage GC/TLABs", AGGREGATED), MS);
    recorder.record(mark, MS);

    assertThat(recorder.phases())
        .extracting(Phase::id, Phase::depth)
        .containsExactly(
            tuple("Pause Final Mark", 0),
            tuple("Pause Final Mark/Manage GC|TLABs", 1),
            tuple("Concurrent cleanup", 0));
  }

  @Test
  void levelsAreTheQuartilesToWithinOnePercent() {
    PhaseNode phase = recorder.phase(null, "P", SET_ONCE);
    for (int millis = 1; millis <= 100; millis++) {
      recorder.record(phase, millis * MS);
    }

    assertThat(row("P").count()).isEqualTo(100);
    assertThat(row("P").totalMillis()).isEqualTo(100 * 101 / 2);
    List<Double> expected = List.of(1.0, 25.0, 50.0, 75.0, 100.0);
    for (int i = 0; i < expected.size(); i++) {
      assertThat(row("P").levelsMillis().get(i)).isCloseTo(expected.get(i), withinPercentage(1));
    }
  }

  @Test
  void anAggregatedPhaseAddsUpToOneSamplePerCycle() {
    PhaseNode phase = recorder.phase(null, "Pause Mark End", AGGREGATED);
    Cycle cycle = recorder.beginCycle();
    cycle.add(phase, 2 * MS);
    cycle.add(phase, 3 * MS);
    cycle.end();

    assertThat(row("Pause Mark End").count()).isEqualTo(1);
    assertThat(row("Pause Mark End").levelsMillis()).containsOnly(5.0);
  }

  @Test
  void settingASetOncePhaseTwiceInOneCycleIsABug() {
    PhaseNode phase = recorder.phase(null, "Pause Init Mark", SET_ONCE);
    Cycle cycle = recorder.beginCycle();
    Cycle overlapping = recorder.beginCycle();
    cycle.add(phase, MS);
    overlapping.add(phase, MS);

    assertThatThrownBy(() -> cycle.add(phase, MS))
        .hasMessage("Pause Init Mark was set twice in one cycle");
  }

  @Test
  void workerTimesStartAfreshInEachCycle() {
    PhaseNode phase = recorder.phase(null, "ObjCopy", AGGREGATED);
    Cycle cycle = recorder.beginCycle();
    cycle.addWorker(phase, 0, MS);
    cycle.addWorker(phase, 0, 2 * MS);
    cycle.addWorker(phase, 1, 5 * MS);
    cycle.end();
    cycle.addWorker(phase, 0, MS);
    cycle.end();

    assertThat(row("ObjCopy").workers()).isEqualTo(new Phase.Workers(2, 3, 1, 5, 3 + 5 + 1));
    assertThat(row("ObjCopy").totalMillis()).as("the slowest of each cycle").isEqualTo(5 + 1);
  }

  @Test
  void aTrackerKnowsItsParentAndRestoresItEvenAfterAnException() {
    try (Tracker outer = recorder.track("Outer", System.nanoTime() - 50 * MS)) {
      assertThatThrownBy(
              () -> {
                try (Tracker failing = recorder.track("Failing")) {
                  throw new ArithmeticException();
                }
              })
          .isInstanceOf(ArithmeticException.class);
      recorder.track("Sibling").close();
      CompletableFuture.runAsync(() -> recorder.track("Other Thread").close()).join();
    }
    recorder.track("Later").close();

    assertThat(recorder.phases())
        .extracting(Phase::id)
        .containsExactly("Outer", "Outer/Failing", "Outer/Sibling", "Other Thread", "Later");
    assertThat(row("Outer").totalMillis()).isGreaterThanOrEqualTo(50);
  }

  @Test
  void theWaitsBetweenTwoCollectionsAreOneSampleAndReadingLeavesThemAlone() {
    recorder.waited(MS);
    recorder.waited(2 * MS);
    recorder.collectionEnded();
    recorder.collectionEnded();
    recorder.waited(4 * MS);
    assertThat(row("Pacing").totalMillis()).isEqualTo(7);
    recorder.waited(4 * MS);

    assertThat(row("Pacing").count()).isEqualTo(2);
    assertThat(row("Pacing").levelsMillis()).startsWith(3.0).endsWith(8.0);
  }

  @Test
  void nothingIsRecordedOnceShutdownHasBegun() {
    PhaseNode phase = recorder.phase(null, "P", AGGREGATED);
    recorder.record(phase, MS);
    recorder.waited(MS);
    Cycle cycle = recorder.beginCycle();
    cycle.add(phase, MS);
    Tracker tracker = recorder.track("T");
    List<Phase> before = recorder.phases();

    recorder.shutDown();
    cycle.end();
    tracker.close();
    recorder.record(phase, MS);
    recorder.recordSeveral(phase, 2, MS, MS);
    recorder.waited(MS);
    recorder.ticked(MS);
    recorder.rewrote(MS);
    recorder.collectionEnded();

    assertThat(recorder.phases()).isEqualTo(before);
  }

  @Test
  void noTimeIsTooSmallOrTooLarge() {
    long day = TimeUnit.DAYS.toNanos(1);
    recorder.ticked(-1);
    recorder.ticked(day);

    assertThat(row("Agent Controller Tick").levelsMillis()).startsWith(0.0).endsWith(day / 1e6);
  }

  @Test
  void ticksWaitsAndRewritesNeitherAllocateNorNeedTheLock() throws Exception {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long allocated;
    synchronized (recorder) {
      allocated =
          CompletableFuture.supplyAsync(
                  () -> {
                    long before = threads.getCurrentThreadAllocatedBytes();
                    for (long nanos = 1; nanos < 1L << 50; nanos *= 2) {
                      recorder.ticked(nanos);
                      recorder.waited(nanos);
                      recorder.rewrote(nanos);
                    }
                    return threads.getCurrentThreadAllocatedBytes() - before;
                  })
              .get(60, TimeUnit.SECONDS);
    }

    assertThat(allocated).isZero();
  }

  @Test
  void concurrentSamplesAreAllCounted() throws InterruptedException {
    List<Thread> threads = new ArrayList<>();
    for (int i = 0; i < 4; i++) {
      threads.add(
          new Thread(
              () -> {
                for (int sample = 0; sample < 10_000; sample++) {
                  recorder.rewrote(MS);
                }
              }));
    }
    threads.forEach(Thread::start);
    for (Thread thread : threads) {
      thread.join();
    }

    assertThat(row("Agent Rewriting").count()).isEqualTo(40_000);
    assertThat(row("Agent Rewriting").totalMillis()).isEqualTo(40_000);
  }

  @Test
  void aFullTreeTakesNoNewPhaseButStillFindsItsOwn() {
    for (int i = 0; i < PhaseRecorder.MAX_PHASES; i++) {
      assertThat(recorder.phase(null, "P" + i, AGGREGATED)).isNotNull();
    }

    assertThat(recorder.phase(null, "One more", AGGREGATED)).isNull();
    assertThat(recorder.phase(null, "P0", AGGREGATED)).isNotNull();
  }
}
