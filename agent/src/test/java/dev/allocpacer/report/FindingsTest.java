package dev.allocpacer.report;

import static dev.allocpacer.report.Example.MB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.DirectMemory;
import dev.allocpacer.snapshot.Episode;
import dev.allocpacer.snapshot.LargeTask;
import dev.allocpacer.snapshot.LightDelay;
import dev.allocpacer.snapshot.NativeMemory;
import dev.allocpacer.snapshot.Route;
import dev.allocpacer.snapshot.TaskMemory;
import dev.allocpacer.snapshot.TimelinePoint;
import dev.allocpacer.snapshot.Trouble;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** From the evidence to the first lines of a report. The heap has 640 MB. */
class FindingsTest {
  private Example example = new Example();

  private List<String> lines() {
    return TextReport.render(example.snapshot())
        .lines()
        .skip(1)
        .takeWhile(line -> !line.isEmpty())
        .toList();
  }

  private String text() {
    return String.join("\n", lines());
  }

  private Diagnosis diagnosis() {
    return example.snapshot().diagnosis();
  }

  private void assertDiagnosis(String cause, @Nullable String culprit, @Nullable Long heapBytes) {
    assertThat(diagnosis())
        .extracting(Diagnosis::cause, Diagnosis::culprit, Diagnosis::suggestedMaxHeapBytes)
        .containsExactly(cause, culprit, heapBytes);
  }

  private void keepUp() {
    example.troubledSeconds = 0;
    example.trouble = new Trouble(null, null, null, 0L, null, 0L);
  }

  private void runOutOfHeap() {
    example.trouble = new Trouble(null, null, null, 31L, null, 5L);
  }

  @Test
  void aHealthyJvmGetsOneLineEvenIfALimitMadeItWait() {
    example = Example.withoutWaits();
    example.cause = "limit";
    example.waitedMillis = 9000;
    assertThat(lines()).containsExactly("What happened: no shortage of memory.");
  }

  @Test
  void aStampedeNamesItsRouteAndAHeapForAllOfThem() {
    example.stampede("GET /export");
    runOutOfHeap();
    assertThat(lines())
        .containsExactly(
            "What happened: the heap ran out, with 5 OutOfMemoryErrors; the collector fell behind, with 31 full collections; the agent shed 2 requests.",
            "Why: 9 tasks at once needed about 1.23 GB beside 80 MB of other data, in a heap of 640 MB (concurrent-tasks).",
            "Who: GET /export, whose tasks hold about 140 MB each.",
            "Did pacing help: no; memory ran out all the same; light work's p99 delay was 40 ms with waits, and 6 s without.",
            "Next step: to run them all at once, raise the heap to at least -Xmx1920m.");
    assertThat(TextReport.render(example.snapshot()))
        .containsSubsequence("ROUTES:", "GET /export", "GET /light");
  }

  @Test
  void waitsAloneProveNeitherAShortageNorThatTheyHelped() {
    keepUp();
    example.waitedMillis = 27_000;
    example.live(second -> 80).tasks =
        new TaskMemory(4, 300 * MB, 80 * MB, 75 * MB, "export", 0, 0);
    assertDiagnosis("none", null, null);
    assertThat(diagnosis().helped()).isEqualTo("unknown");
  }

  @Test
  void aCrowdThatCouldNotHaveFittedWasHelpedUnlessFullCollectionsWentOn() {
    keepUp();
    example.stampede("GET /export");
    assertThat(diagnosis().cause()).isEqualTo("concurrent-tasks");
    assertThat(diagnosis().helped()).isEqualTo("yes");
    example.troubledSeconds = 10;
    assertThat(example.stampede("GET /export").snapshot().diagnosis().helped()).isEqualTo("yes");
    example.troubledSeconds = 60;
    example.pausedMillis = 600;
    assertThat(example.stampede("GET /export").snapshot().diagnosis().helped()).isEqualTo("no");
    example.pausedMillis = 10;
    assertThat(example.stampede("GET /export").snapshot().diagnosis().helped())
        .isEqualTo("unknown");
    example.waits = 0;
    assertThat(diagnosis().helped()).isNull();
  }

  @Test
  void errorsThatEndedBeforeTheWaitsAreNeitherAFailureNorASuccess() {
    example.troubledSeconds = 5;
    example.stampede("GET /export");
    runOutOfHeap();
    assertThat(diagnosis().helped()).isEqualTo("unknown");
  }

  @Test
  void theSizeOfACrowdAgreesWithTheTableOfRoutes() {
    example.stampede("GET /export").tasks =
        new TaskMemory(10, 2900 * MB, 80 * MB, 290 * MB, "GET /export", 0, 0);
    assertThat(text()).contains("10 tasks at once needed about 1.37 GB", "hold about 140 MB each");
  }

  @Test
  void dataThatFallsAgainBetweenBurstsIsNoLeak() {
    runOutOfHeap();
    example.live(second -> second % 20 > 12 ? 620 : 18);
    assertThat(text()).doesNotContain("leak");
    example.live(second -> second > 10 && second < 20 ? 620 : 18);
    assertThat(text()).doesNotContain("leak");
  }

  @Test
  void whatALargeCrowdHoldsIsNotTakenForALeak() {
    runOutOfHeap();
    example.stampede("GET /thumbnail").live(second -> second < 57 ? 80 + 9 * second : 330);
    assertThat(diagnosis().cause()).isEqualTo("concurrent-tasks");
  }

  @Test
  void garbageThatAConcurrentCollectorLeavesLateInAnOverloadIsNoLiveData() {
    example.live(second -> second < 20 ? 400 : second % 2 == 0 ? 530 : 600);
    assertThat(diagnosis().cause()).isEqualTo("allocation-rate");
  }

  private void runNineTasks(IntUnaryOperator megabytesOf) {
    keepUp();
    example.cause = "turn";
    example.stampede("export").lightDelay = LightDelay.NONE;
    example.largestTasks =
        IntStream.range(0, 9)
            .mapToObj(
                i ->
                    new LargeTask(
                        "export", 0, 1000, 200 * MB, megabytesOf.applyAsInt(i) * MB, 0, null, null))
            .toList();
  }

  @Test
  void aCrowdIsNoShortageIfItsTasksProvedSmallOrRanTogetherAfterAll() {
    example.waitedMillis = 6000;
    runNineTasks(i -> 140);
    assertThat(diagnosis().cause()).isEqualTo("concurrent-tasks");
    runNineTasks(i -> i == 0 ? 140 : 10);
    assertThat(diagnosis().cause()).isEqualTo("none");
    example.waitedMillis = 500;
    runNineTasks(i -> 140);
    assertThat(diagnosis().cause()).isEqualTo("none");
  }

  @Test
  void oneSetbackIsAShortageOnlyIfLightWorkFeltIt() {
    example.troubledSeconds = 1;
    example.live(second -> 200).trouble = new Trouble(null, null, null, 1L, null, 0L);
    assertThat(diagnosis().cause()).isEqualTo("none");
    example.lightDelay = new LightDelay(LightDelay.Delays.NONE, new LightDelay.Delays(500, 1, 300));
    assertThat(diagnosis().cause()).isEqualTo("allocation-rate");
  }

  @Test
  void stallsThatTheCollectorDidNotReportCountIfTheyCameAsTheHeapRanOut() {
    keepUp();
    example.live(second -> 200).lightDelay =
        new LightDelay(new LightDelay.Delays(900, 0, 2), new LightDelay.Delays(500, 1, 90));
    assertThat(diagnosis().cause()).isEqualTo("none");
    example.episodes = List.of(new Episode(1500, "pacing", Episode.REPEATED_STALLS));
    assertThat(text()).contains("held light work up", "(allocation-rate)", "help: yes");
  }

  @Test
  void arraysAreWeighedOnlyAgainstTimesInWhichTheSitesCounted() {
    example.largeArrayBytes = 800 * MB;
    List<TimelinePoint> counted = example.live(second -> 200).timeline;
    example.largeArrayBytes = 0;
    example.waitedMillis = 0;
    example.timeline = new ArrayList<>(example.live(second -> 200).timeline.subList(0, 50));
    example.timeline.addAll(counted.subList(50, 60));
    assertThat(diagnosis().cause()).isEqualTo("large-arrays");
  }

  @Test
  void nativeMemoryIsTheCauseWhileItGrowsOrIsNearTheLimit() {
    example = Example.withoutWaits();
    example.memoryLimitBytes = 2048 * MB;
    example.residentBytes = 1200 * MB;
    example.nativeMemory = new NativeMemory(500 * MB, 500 * MB, 480 * MB, true);
    assertThat(text()).contains("takes 1.17 GB of the 2 GB", "about 480 MB (native-memory)");
    example.nativeMemory = new NativeMemory(500 * MB, 500 * MB, 480 * MB, false);
    assertDiagnosis("none", null, null);
    example.residentBytes = 1900 * MB;
    assertDiagnosis("native-memory", null, null);
    example.nativeMemory = new NativeMemory(500 * MB, 500 * MB, 100 * MB, true);
    assertDiagnosis("none", null, null);
  }

  @Test
  void tasksThatNoCollectionHasShownToHoldMuchAreNoStampede() {
    example.live(second -> 200).tasks =
        new TaskMemory(9, 1260 * MB, 80 * MB, 4 * MB, "batch-#", 0, 0);
    assertDiagnosis("allocation-rate", "batch-#", null);
    assertThat(text())
        .contains("allocate less, at app.Export.row(Export.java:41).")
        .doesNotContain("leak", "-Xmx");
  }

  @Test
  void oneTaskThatTakesTheHeapIsARunaway() {
    example.live(second -> 80).tasks =
        new TaskMemory(8, 540 * MB, 80 * MB, 500 * MB, "export", 0, 0);
    assertDiagnosis("runaway-task", "export", null);
  }

  @Test
  void whatARunawayLeavesAsItEndsIsNoLeak() {
    example.live(second -> second == 59 ? 610 : 80).tasks =
        new TaskMemory(6, 1000 * MB, 80 * MB, 500 * MB, "export", 1, 0);
    runOutOfHeap();
    assertThat(diagnosis().cause()).isEqualTo("runaway-task");
    example.live(second -> 80 + 9 * second);
    assertThat(diagnosis().cause()).isEqualTo("growing-live-data");
  }

  @Test
  void oneOfACrowdThatSeemsToTakeTheHeapIsARunawayOnlyIfTheHeapRanOut() {
    example.stampede("export").tasks =
        new TaskMemory(7, 800 * MB, 260 * MB, 340 * MB, "export", 2, 0);
    assertThat(diagnosis().cause()).isEqualTo("concurrent-tasks");
    runOutOfHeap();
    assertThat(diagnosis().cause()).isEqualTo("runaway-task");
  }

  @Test
  void aSuspectThatFittedIsOneOfAStampedeUnlessItWasAborted() {
    example.stampede("export").tasks =
        new TaskMemory(9, 2700 * MB, 80 * MB, 300 * MB, "export", 1, 0);
    assertThat(diagnosis().cause()).isEqualTo("concurrent-tasks");
    example.tasks = new TaskMemory(9, 2700 * MB, 80 * MB, 300 * MB, "export", 1, 1);
    assertDiagnosis("runaway-task", "export", null);
    assertThat(text()).contains("the agent aborted 1 task");
  }

  @Test
  void theCulpritOfARateIsWhoAllocatedAndNotWhoWaited() {
    example.live(second -> 200).routes =
        List.of(
            new Route("GET /export", 9, 1400 * MB, 200 * MB, 0, 0, 0, 0),
            new Route("GET /health", 900, 90 * MB, MB, 0, 400, 0, 0));
    assertDiagnosis("allocation-rate", "GET /export", null);
  }

  @Test
  void whoAllocatedLittleIsNotBlamedForHavingQueuedLongest() {
    example.live(second -> 200).bystanderWaitedMillis = 2 * example.waitedMillis;
    assertThat(diagnosis().culprit()).isEqualTo("batch-#");
  }

  @Test
  void onlyDataThatGrowsIsCalledALeakAndOnlyLevelDataGetsAHeapSize() {
    example.live(second -> 200 + 6 * second);
    assertDiagnosis("growing-live-data", null, null);
    assertThat(text()).contains("leak").doesNotContain("-Xmx");
    example.live(second -> Math.min(544, 200 * second));
    assertDiagnosis("heap-too-small", null, 960 * MB);
    assertThat(text()).contains("stayed at least 85 % full").doesNotContain("leak");
  }

  @Test
  void dataThatStaysLevelInANearlyFullHeapIsGrowthOnlyIfTheHeapRanOut() {
    example.live(second -> Math.min(600, 200 * second));
    assertThat(diagnosis().cause()).isEqualTo("heap-too-small");
    runOutOfHeap();
    assertThat(diagnosis().cause()).isEqualTo("growing-live-data");
  }

  @Test
  void aHeapThatIsLeftFullOfGarbageIsToldOf() {
    example = Example.withoutWaits();
    example.timeline =
        LongStream.of(1000, 2000, 6000)
            .mapToObj(at -> new TimelinePoint(at, 620 * MB, 0, null, 0, 0, 0, 0, 0, 0, 0, null, 0))
            .toList();
    assertThat(text()).contains("the heap stayed full for 5 s", "(unknown)");
    example.collector = "serial";
    assertThat(diagnosis().cause()).isEqualTo("none");
  }

  @Test
  void growthThatPacingHasHaltedIsNoMatterOfGarbage() {
    example.rate = 6.0 * MB;
    example.live(second -> 100 + 5 * second);
    assertDiagnosis("growing-live-data", "batch-#", null);
    example.rate = 600.0 * MB;
    example.live(second -> 100 + 5 * second);
    assertThat(diagnosis().cause()).isEqualTo("allocation-rate");
  }

  @Test
  void garbageThatSomeCollectionsLeaveIsNoGrowth() {
    example.live(second -> second % 3 == 0 ? 560 : 220);
    assertThat(diagnosis().cause()).isEqualTo("allocation-rate");
  }

  @Test
  void aRiseAtTheStartIsNoGrowthIfTheDataLaterComesAndGoes() {
    example.live(second -> second < 9 ? 380 + 25 * second : second % 2 == 0 ? 610 : 500);
    assertThat(diagnosis().cause()).isEqualTo("heap-too-small");
  }

  @Test
  void oneHighReadingOfLevelDataIsNoGrowth() {
    for (int high = 5; high <= 60; high++) {
      int highSecond = high;
      example.live(second -> second == highSecond ? 640 : Math.min(540, 200 * second));
      assertThat(diagnosis().cause()).as("second %d", high).isEqualTo("heap-too-small");
    }
  }

  @Test
  void aLeakThatFilledTheHeapBeforeTheAgentLookedIsGrowthOnceTheHeapRunsOut() {
    example.live(second -> second < 55 ? 620 : 170);
    runOutOfHeap();
    assertThat(diagnosis().cause()).isEqualTo("growing-live-data");
  }

  @Test
  void liveDataThatIsNotYetKnownCountsNeitherAsAStartNorAsALow() {
    example.rate = 6.0 * MB;
    example.live(second -> second < 30 || second == 50 ? 0 : 240);
    assertThat(diagnosis().cause()).isEqualTo("allocation-rate");
  }

  @Test
  void arraysThatLeftTheHeapFullAreTheCauseThoughNobodyWaited() {
    example = Example.withoutWaits();
    example.timeline =
        LongStream.of(1000, 2000, 6000)
            .mapToObj(at -> new TimelinePoint(at, 620 * MB, 0, null, 0, 0, 0, 0, 0, 0, 0, null, MB))
            .toList();
    assertThat(diagnosis().cause()).isEqualTo("large-arrays");
  }

  @Test
  void largeArraysAreNamedInTheCollectorsWords() {
    example.largeArrayBytes = 720 * MB;
    example.live(second -> 200).collector = "g1";
    assertThat(text()).contains("80 % of the allocation was in humongous arrays", "(large-arrays)");
  }

  @Test
  void anErrorThatNothingExplainsIsUnknown() {
    example.live(second -> 32);
    runOutOfHeap();
    assertDiagnosis("unknown", null, null);
    assertThat(text()).contains("5 OutOfMemoryErrors").doesNotContain("leak");
  }

  @Test
  void serialsOccasionalFullCollectionsAreNoShortage() {
    example = Example.withoutWaits();
    example.collector = "serial";
    example.trouble = new Trouble(null, null, null, 60L, null, 0L);
    example.pausedMillis = 600;
    assertThat(example.live(second -> 200).snapshot().diagnosis().cause())
        .isEqualTo("allocation-rate");
    example.pausedMillis = 300;
    assertThat(example.live(second -> 200).snapshot().diagnosis().cause()).isEqualTo("none");
  }

  @Test
  void refusedBuffersAreToldOf() {
    example.direct = new DirectMemory(128 * MB, MB, 128 * MB, 0, 7);
    assertThat(text())
        .contains("direct memory ran out, with 7 OutOfMemoryErrors", "MaxDirectMemorySize");
    assertDiagnosis("direct-memory", "batch-#", null);
    example.live(second -> 32).trouble = Example.withoutWaits().trouble;
    assertThat(text()).contains("System.gc() or the like caused 60 full collections");
  }

  @Test
  void theRemainderIsNeverTheCulprit() {
    example.live(second -> 200).name = "(other)";
    assertThat(diagnosis().culprit()).isNull();
  }

  @Test
  void theContainersLimitCountsADirectLimitOnlyIfItWasSet() {
    example = Example.withoutWaits();
    example.memoryLimitBytes = 800 * MB;
    assertThat(text()).doesNotContain("Warning");
    example.direct = new DirectMemory(256 * MB, 0, 0, 0, 0);
    assertThat(text())
        .contains(
            "Warning: the heap (640 MB) and direct memory (256 MB) together exceed", "800 MB");
  }
}
