package dev.allocpacer.gc.sensor;

import static dev.allocpacer.gc.sensor.ScriptedG1.MAX_BYTES;
import static dev.allocpacer.gc.sensor.ScriptedG1.MB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.GcPhase;
import dev.allocpacer.gc.HeapReading;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class G1SensorTest {
  private static final long SECOND = 1_000_000_000;

  private final HeapReading heap = new HeapReading();
  private ScriptedG1 g1 = new ScriptedG1(25);
  private G1Sensor sensor = attach();
  private long nowNanos;

  private G1Sensor attach() {
    Generations generations =
        new Generations(() -> g1.oldBytes, () -> 0, 0, Generations.Source.COUNTERS);
    G1Sensor attached =
        new G1Sensor(g1, generations, new G1Sensor.Flags(MB, 45, 8), () -> nowNanos);
    attached.read(heap);
    return attached;
  }

  private void useJava(int version) {
    g1 = new ScriptedG1(version);
    sensor = attach();
  }

  /** Polls after each of the pauses. */
  private void each(Runnable... pauses) {
    for (Runnable pause : pauses) {
      together(pause);
    }
  }

  /** Polls once, after all of the pauses. */
  private void together(Runnable... pauses) {
    for (Runnable pause : pauses) {
      pause.run();
    }
    sensor.read(heap);
  }

  private void young() {
    g1.young(10);
  }

  private void mixed() {
    g1.mixed(30);
  }

  private void startMarking() {
    each(() -> g1.young(400), this::young);
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 21, 25})
  void followsAWholeCycle(int version) {
    useJava(version);
    each(() -> g1.young(400));
    assertThat(heap.phase).as("G1 has only decided to mark").isEqualTo(GcPhase.IDLE);
    each(this::young, g1::remark, this::young);
    assertThat(heap.phase).isEqualTo(GcPhase.TRAVERSAL);
    each(g1::cleanup);
    assertThat(heap.cycles).isEqualTo(1);
    each(g1::prepareMixed, this::mixed, () -> g1.mixed(-5));
    assertThat(heap.oldCycleRunning).isFalse();
    assertThat(heap.mixedPending).isTrue();
    each(this::young);
    assertThat(heap.mixedPending).isFalse();
    assertThat(heap.oldCycleRunning).isTrue();
    assertThat(heap.mixedCollections).isEqualTo(2);
    assertThat(heap.remarkMillis).isEqualTo(5);
    assertThat(heap.cleanupMillis).isEqualTo(1);
  }

  @Test
  void regionsKeptAfterAFailedEvacuationDoNotEndAMarking() {
    startMarking();
    g1.retainsRegions = true;
    each(this::young, g1::remark, this::young);
    assertThat(heap.oldCycleRunning).isTrue();
    each(g1::cleanup);
    assertThat(heap.cycles).isEqualTo(1);
    assertThat(heap.mixedCollections).isZero();
  }

  @Test
  void regionsKeptForEverDoNotMakeTheMixedCollectionsEndless() {
    startMarking();
    g1.retainsRegions = true;
    each(g1::remark, g1::cleanup, g1::prepareMixed);
    for (int i = 0; i < 9; i++) {
      each(this::young);
    }
    assertThat(heap.mixedPending).isFalse();
  }

  @Test
  void aMarkingThatStartsInThePollOfAFullCollectionIsFollowed() {
    startMarking();
    together(this::young, () -> g1.full(500), this::young);
    assertThat(heap.oldCycleRunning).isTrue();
    each(g1::remark, g1::cleanup);
    assertThat(heap.cycles).isEqualTo(1);
  }

  @Test
  void theEmptyPauseOfAnAbortedMarkingIsNoRemark() {
    startMarking();
    together(this::young, () -> g1.full(500), g1::remark);
    assertThat(heap.oldCycleRunning).isFalse();
    each(this::young, g1::remark);
    assertThat(heap.cycles).isZero();
    each(g1::cleanup);
    assertThat(heap.cycles).isEqualTo(1);
  }

  @Test
  void aCleanupJustBeforeAFullCollectionCounts() {
    startMarking();
    each(g1::remark);
    together(g1::cleanup, this::young, () -> g1.full(300));
    assertThat(heap.cycles).isEqualTo(1);
    assertThat(heap.oldCycles).isEqualTo(2);
    assertThat(heap.mixedPending).isFalse();
  }

  @Test
  void aCleanupInTheMiddleOfAReadingIsStillACleanup() {
    startMarking();
    each(g1::remark);
    g1.duringReading = g1::cleanup;
    each(this::young);
    assertThat(heap.cycles).isEqualTo(1);
    assertThat(heap.mixedCollections).isZero();
    assertThat(heap.mixedPending).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {17, 25})
  void aYoungCollectionJustBeforeTheCleanupDoesNotPrepareTheMixedOnes(int version) {
    useJava(version);
    startMarking();
    each(g1::remark);
    together(this::young, g1::cleanup);
    each(g1::prepareMixed);
    assertThat(heap.mixedPending).isTrue();
    assertThat(heap.mixedCollections).isZero();
  }

  @Test
  void aRepeatedRemarkCountsOneMarking() {
    startMarking();
    each(g1::remark, g1::remark, g1::cleanup, g1::prepareMixed, this::mixed);
    assertThat(heap.cycles).isEqualTo(1);
    assertThat(heap.mixedCollections).isEqualTo(1);
  }

  @Test
  void anAttachBetweenRemarkAndCleanupStartsInStep() {
    g1.remark();
    sensor = attach();
    each(g1::cleanup);
    assertThat(heap.mixedPending).isTrue();
  }

  @Test
  void aMixedCollectionCorrectsACleanupThatWasTakenForARemark() {
    g1.full(500);
    g1.remark();
    sensor = attach();
    each(g1::cleanup, g1::prepareMixed, this::mixed);
    assertThat(heap.oldCycleRunning).isFalse();
    assertThat(heap.mixedPending).isTrue();
    assertThat(heap.cycles).isEqualTo(1);
  }

  @Test
  void aRequestedMarkingIsSeenFromItsStartInAnEmptyHeap() {
    each(() -> g1.periodic(this::young));
    assertThat(heap.oldCycleRunning).isTrue();
  }

  @Test
  void aRequestDuringTheMixedCollectionsStartsAMarkingAfterThem() {
    each(this::young, g1::remark, g1::cleanup, g1::prepareMixed);
    each(() -> g1.periodic(() -> g1.mixed(90)), () -> g1.mixed(1));
    assertThat(heap.oldCycleRunning).isFalse();
    each(this::young);
    assertThat(heap.oldCycleRunning).isTrue();
  }

  @Test
  void aMarkingThatBeganBelowTheFlagsThresholdIsExpectedThereNextTime() {
    each(() -> g1.young(200), this::young, g1::remark, g1::cleanup, g1::prepareMixed);
    each(() -> g1.mixed(100), this::young, () -> g1.young(90));
    assertThat(heap.oldCycleRunning).isFalse();
    each(this::young);
    assertThat(heap.oldCycleRunning).isTrue();
  }

  @Test
  void aMarkingThatNeverReachesItsRemarkWasAWrongGuess() {
    startMarking();
    nowNanos += 60 * SECOND;
    together();
    assertThat(heap.phase).isEqualTo(GcPhase.IDLE);
    each(this::young, this::young);
    assertThat(heap.phase).isEqualTo(GcPhase.IDLE);
  }

  @Test
  void aFullHeapIsReadWithoutItsPool() {
    startMarking();
    g1.edenBytes = MAX_BYTES;
    each(g1::remark, g1::cleanup, g1::prepareMixed, this::mixed);
    assertThat(g1.poolReads).isZero();
    assertThat(heap.mixedCollections).isEqualTo(1);
    assertThat(heap.oldUsedBytes).isEqualTo(g1.oldBytes);
  }

  @Test
  void aPoolThatFindsTheHeapFullIsSkipped() {
    startMarking();
    g1.poolFails = true;
    each(g1::remark, g1::cleanup, g1::prepareMixed, this::mixed);
    assertThat(g1.poolReads).isPositive();
    assertThat(heap.mixedCollections).isEqualTo(1);
  }

  @Test
  void humongousArraysShowUntilTheNextCollection() {
    each(this::young);
    together(() -> g1.oldBytes += 64 * MB);
    assertThat(heap.largeArrayBytes).isEqualTo(64 * MB);
    assertThat(heap.oldUsedBytes).isEqualTo(110 * MB);
    each(() -> g1.young(-64));
    assertThat(heap.largeArrayBytes).isZero();
  }

  @Test
  void humongousArraysAllocatedBetweenAPauseAndThePollAreNotOldData() {
    each(this::young, () -> g1.oldBytes += 300 * MB, g1::remark);
    assertThat(heap.oldUsedBytes).isEqualTo(110 * MB);
    together(() -> g1.young(-300), () -> g1.oldBytes += 200 * MB);
    assertThat(heap.oldUsedBytes).isEqualTo(109 * MB);
    assertThat(heap.largeArrayBytes).isEqualTo(200 * MB);
  }
}
