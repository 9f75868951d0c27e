package dev.allocpacer.report;

import dev.allocpacer.diagnosis.Diagnoser;
import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.DirectMemory;
import dev.allocpacer.snapshot.Episode;
import dev.allocpacer.snapshot.Forecast;
import dev.allocpacer.snapshot.Jvm;
import dev.allocpacer.snapshot.LargeTask;
import dev.allocpacer.snapshot.Leak;
import dev.allocpacer.snapshot.LightDelay;
import dev.allocpacer.snapshot.NativeMemory;
import dev.allocpacer.snapshot.Phase;
import dev.allocpacer.snapshot.Rewriting;
import dev.allocpacer.snapshot.Route;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.Status;
import dev.allocpacer.snapshot.TaskMemory;
import dev.allocpacer.snapshot.TimelinePoint;
import dev.allocpacer.snapshot.Trouble;
import dev.allocpacer.snapshot.Waits;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A snapshot with every part filled in. Tests change the fields that they are about. */
final class Example {
  static final long MB = 1 << 20;
  static final String HOSTILE = "</script><b>\"x\"\\\n\u001b[31m";

  String mode = "pace";
  String state = "pacing";
  String reason = "the heap would fill in 80 ms";
  String name = "batch-#";
  String frame = "app.Export.row(Export.java:41)";
  String cause = "heap";
  long waits = 322;
  double waitedMillis = 433;
  double bystanderWaitedMillis;
  double wouldWaitMillis;
  double rate = 900.5 * MB;
  boolean outOfReach;
  long pausedMillis = 300;
  long largeArrayBytes;
  Trouble trouble = new Trouble(null, null, 2L, 1L, null, null);
  String collector = "shenandoah";
  @Nullable Long memoryLimitBytes;
  DirectMemory direct = new DirectMemory(640 * MB, MB, 2 * MB, 3, 0);
  List<Route> routes = List.of();
  LightDelay lightDelay = LightDelay.NONE;
  TaskMemory tasks = TaskMemory.NONE;
  List<LargeTask> largestTasks = List.of();
  Leak leak = Leak.NONE;
  NativeMemory nativeMemory = NativeMemory.NONE;
  @Nullable Long residentBytes;

  /** The first so many seconds of a history made by {@link #live} have a full collection each. */
  int troubledSeconds = 60;

  List<Waits.Deferral> deferrals = List.of();
  List<Episode> episodes = List.of(new Episode(1500, "pacing", reason));
  List<TimelinePoint> timeline =
      List.of(
          new TimelinePoint(1000, 200 * MB, rate, null, 0, 0, 0, 0, 0, 0, 0, null, 0),
          new TimelinePoint(2000, 600 * MB, rate, 700.0 * MB, 433, 3, 1, 0, 0, 0, 0, null, 0));

  static Example withoutWaits() {
    Example example = new Example();
    example.state = "idle";
    example.reason = "";
    example.waits = 0;
    example.waitedMillis = 0;
    example.trouble = new Trouble(null, null, 0L, 0L, null, 0L);
    example.episodes = List.of();
    return example;
  }

  /** Every piece of text in it is hostile. */
  static Example hostile() {
    Example example = new Example();
    example.name = HOSTILE;
    example.stampede(HOSTILE);
    example.deferrals = List.of(new Waits.Deferral("event-loop", 999, HOSTILE));
    example.largestTasks =
        List.of(new LargeTask(HOSTILE, 1_798_000_001_000L, 900, MB, MB, 5, HOSTILE, HOSTILE));
    example.leak =
        new Leak(false, 1, MB, MB, MB, null, List.of(new Leak.Source(HOSTILE, MB, HOSTILE)));
    example.frame = HOSTILE;
    example.reason = HOSTILE;
    example.cause = HOSTILE;
    example.state = "stood-down";
    example.episodes = List.of(new Episode(1, HOSTILE, HOSTILE));
    return example;
  }

  /** Nine tasks of a route want 140 MB each, beside 80 MB. */
  Example stampede(String route) {
    routes =
        List.of(
            new Route("GET /light", 900, 2000 * MB, MB, 0, 0, 0, 0),
            new Route(route, 9, 1800 * MB, 200 * MB, 140 * MB, 433, 2, 1));
    tasks = new TaskMemory(9, 1260 * MB, 80 * MB, 140 * MB, route, 0, 0);
    lightDelay =
        new LightDelay(new LightDelay.Delays(500, 1, 40), new LightDelay.Delays(100, 200, 6000));
    return live(second -> 80);
  }

  /** Gives it a minute of history, with a full collection each second that leaves so many MB. */
  Example live(IntUnaryOperator megabytesAt) {
    timeline =
        IntStream.rangeClosed(1, 60)
            .mapToObj(
                second -> {
                  int troubles = second <= troubledSeconds ? 1 : 0;
                  long live = megabytesAt.applyAsInt(second) * MB;
                  return new TimelinePoint(
                      second * 1000L,
                      630 * MB,
                      rate,
                      null,
                      waitedMillis / 60,
                      4,
                      troubles,
                      troubles,
                      pausedMillis,
                      0,
                      live,
                      live,
                      largeArrayBytes);
                })
            .toList();
    return this;
  }

  Snapshot snapshot() {
    Snapshot seen =
        new Snapshot(
            new Jvm(
                4242,
                "17.0.15",
                "app.Main",
                1_798_000_000_000L,
                640 * MB,
                memoryLimitBytes,
                residentBytes),
            2000,
            mode,
            "adaptive",
            collector,
            10,
            Diagnosis.PENDING,
            new Status(state, reason, "mark", 600 * MB, 8 * MB, rate, rate, null, -4096, 1.5, 0.25),
            pacing(),
            allocators(),
            routes,
            largestTasks,
            leak,
            lightDelay,
            tasks,
            direct,
            nativeMemory,
            List.of(new Forecast("cycle duration", "ms", 12, 130, 110.5, 125)),
            episodes,
            timeline,
            trouble,
            phases(),
            new Rewriting(1200, 9800, 2, 1),
            List.of("A note on " + name + "."));
    return seen.with(Diagnoser.diagnose(seen));
  }

  private Waits pacing() {
    List<Waits.Level> levels =
        List.of(new Waits.Level(1, 2, 310, 402), new Waits.Level(2, 4, 12, 31));
    boolean any = waitedMillis + wouldWaitMillis > 0;
    return new Waits(
        waits,
        waitedMillis,
        wouldWaitMillis,
        0,
        waits == 0 ? List.of() : levels,
        any ? List.of(new Waits.Cause(cause, waits, waitedMillis, wouldWaitMillis)) : List.of(),
        deferrals);
  }

  private List<Allocator> allocators() {
    List<Allocator.Site> sites =
        List.of(
            new Allocator.Site(
                List.of("java.util.Arrays.copyOf(Arrays.java:1)", frame), 80, 0.8, null));
    return List.of(
        new Allocator(
            name,
            "pool",
            1536 * MB,
            MB,
            rate,
            waits,
            waitedMillis,
            wouldWaitMillis,
            outOfReach,
            sites),
        new Allocator(
            "checkout", "scope", 3 * MB, 0, 1024, 0, bystanderWaitedMillis, 0, false, List.of()));
  }

  private static List<Phase> phases() {
    List<Double> pause = List.of(0.271, 0.387, 0.422, 0.455, 0.498);
    List<Double> finish = List.of(0.047, 0.059, 0.070, 0.084, 0.112);
    Phase.Workers workers = new Phase.Workers(2, 0.03, 0.01, 0.1, 0.72);
    return List.of(
        new Phase("Pause Final Mark", "Pause Final Mark", 0, 12, 4.932, pause, null),
        new Phase("Pause Final Mark/Finish Mark", "Finish Mark", 1, 12, 0.864, finish, workers));
  }
}
