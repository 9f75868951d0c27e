package dev.allocpacer.report;

import dev.allocpacer.diagnosis.Diagnoser;
import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.DirectMemory;
import dev.allocpacer.snapshot.Episode;
import dev.allocpacer.snapshot.Forecast;
import dev.allocpacer.snapshot.Jvm;
import dev.allocpacer.snapshot.LightDelay;
import dev.allocpacer.snapshot.Phase;
import dev.allocpacer.snapshot.Rewriting;
import dev.allocpacer.snapshot.Route;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.Status;
import dev.allocpacer.snapshot.TaskMemory;
import dev.allocpacer.snapshot.TimelinePoint;
import dev.allocpacer.snapshot.Trouble;
import dev.allocpacer.snapshot.Waits;

/** Builds a snapshot from parsed JSON. A field added after format 1 needs a default here. */
final class SnapshotReader {
  /** Far deeper than any collector's tree. Renderers indent by the depth. */
  private static final int MAX_DEPTH = 32;

  private SnapshotReader() {}

  static Snapshot read(JsonFields json) {
    Snapshot read =
        new Snapshot(
            jvm(json.object("jvm")),
            json.whole("atMillis"),
            json.text("mode"),
            json.text("policy"),
            json.text("collector"),
            json.number("maxDelayMillis"),
            status(json.object("status")),
            waits(json.object("pacing")),
            json.objects("allocators", SnapshotReader::allocator),
            json.objectsOrNone("routes", SnapshotReader::route),
            json.has("lightDelay") ? lightDelay(json.object("lightDelay")) : LightDelay.NONE,
            json.has("taskMemory") ? taskMemory(json.object("taskMemory")) : TaskMemory.NONE,
            directMemory(json.object("directMemory")),
            json.objects("forecasts", SnapshotReader::forecast),
            json.objects("episodes", SnapshotReader::episode),
            json.objects("timeline", SnapshotReader::point),
            trouble(json.object("trouble")),
            json.objects("phases", SnapshotReader::phase),
            rewriting(json.object("rewriting")),
            json.texts("notes"),
            Diagnosis.PENDING);
    return read.with(
        json.has("diagnosis") ? diagnosis(json.object("diagnosis")) : Diagnoser.diagnose(read));
  }

  private static Diagnosis diagnosis(JsonFields json) {
    return new Diagnosis(
        json.text("cause"), json.textOrNull("culprit"), json.wholeOrNull("suggestedMaxHeapBytes"));
  }

  private static Route route(JsonFields json) {
    return new Route(
        json.text("name"),
        json.whole("tasks"),
        json.whole("allocatedBytes"),
        json.whole("largestTaskBytes"),
        json.whole("heldBytes"),
        json.number("waitedMillis"),
        json.whole("shed"),
        json.whole("aborted"));
  }

  private static LightDelay lightDelay(JsonFields json) {
    return new LightDelay(delays(json.object("paced")), delays(json.object("unpaced")));
  }

  private static LightDelay.Delays delays(JsonFields json) {
    return new LightDelay.Delays(
        json.whole("count"), json.number("p50Millis"), json.number("p99Millis"));
  }

  private static TaskMemory taskMemory(JsonFields json) {
    return new TaskMemory(
        json.upTo(Integer.MAX_VALUE, "tasks"),
        json.whole("wantedBytes"),
        json.whole("restBytes"),
        json.whole("largestBytes"),
        json.textOrNull("largestOwner"),
        json.whole("runaways"),
        json.wholeOrZero("aborted"));
  }

  private static Jvm jvm(JsonFields json) {
    return new Jvm(
        json.whole("pid"),
        json.text("javaVersion"),
        json.text("application"),
        json.whole("startEpochMillis"),
        json.whole("maxHeapBytes"),
        json.wholeOrNull("memoryLimitBytes"));
  }

  private static Status status(JsonFields json) {
    return new Status(
        json.text("state"),
        json.text("reason"),
        json.text("phase"),
        json.whole("usedBytes"),
        json.whole("freeBytes"),
        json.number("allocatedBytesPerSecond"),
        json.numberOrNull("runwayMillis"),
        json.numberOrNull("allowedBytesPerSecond"),
        json.whole("budgetBytes"),
        json.number("tax"),
        json.number("pressure"));
  }

  private static Waits waits(JsonFields json) {
    return new Waits(
        json.whole("waits"),
        json.number("waitedMillis"),
        json.number("wouldWaitMillis"),
        json.whole("deferred"),
        json.objects("histogram", SnapshotReader::level),
        json.objects("causes", SnapshotReader::cause),
        json.objectsOrNone("deferrals", SnapshotReader::deferral));
  }

  private static Waits.Deferral deferral(JsonFields json) {
    return new Waits.Deferral(json.text("reason"), json.whole("count"), json.text("allocator"));
  }

  private static Waits.Level level(JsonFields json) {
    return new Waits.Level(
        json.whole("fromMillis"),
        json.whole("toMillis"),
        json.whole("count"),
        json.number("sumMillis"));
  }

  private static Waits.Cause cause(JsonFields json) {
    return new Waits.Cause(
        json.text("cause"),
        json.whole("waits"),
        json.number("waitedMillis"),
        json.number("wouldWaitMillis"));
  }

  private static Allocator allocator(JsonFields json) {
    return new Allocator(
        json.text("name"),
        json.text("kind"),
        json.whole("allocatedBytes"),
        json.whole("directBytes"),
        json.number("bytesPerSecond"),
        json.whole("waits"),
        json.number("waitedMillis"),
        json.number("wouldWaitMillis"),
        json.flag("outOfReach"),
        json.objects("sites", SnapshotReader::site));
  }

  private static Allocator.Site site(JsonFields json) {
    return new Allocator.Site(json.texts("frames"), json.whole("samples"), json.number("share"));
  }

  private static DirectMemory directMemory(JsonFields json) {
    return new DirectMemory(
        json.whole("maxBytes"),
        json.whole("usedBytes"),
        json.whole("peakBytes"),
        json.whole("cleanings"),
        json.wholeOrZero("outOfMemoryErrors"));
  }

  private static Forecast forecast(JsonFields json) {
    return new Forecast(
        json.text("name"),
        json.text("unit"),
        json.whole("count"),
        json.number("meanPredicted"),
        json.number("meanActual"),
        json.number("next"));
  }

  private static Episode episode(JsonFields json) {
    return new Episode(json.whole("atMillis"), json.text("state"), json.text("reason"));
  }

  private static TimelinePoint point(JsonFields json) {
    return new TimelinePoint(
        json.whole("atMillis"),
        json.whole("usedBytes"),
        json.number("allocatedBytesPerSecond"),
        json.numberOrNull("allowedBytesPerSecond"),
        json.number("waitedMillis"),
        json.whole("collections"),
        json.whole("troubles"),
        json.wholeOrZero("fullCollections"),
        json.wholeOrZero("pausedMillis"),
        json.wholeOrZero("unseenMillis"),
        json.wholeOrZero("keptBytes"),
        json.wholeOrNull("liveBytes"),
        json.wholeOrZero("largeArrayBytes"));
  }

  private static Trouble trouble(JsonFields json) {
    return new Trouble(
        json.wholeOrNull("stalls"),
        json.wholeOrNull("stalledCycles"),
        json.wholeOrNull("degenerated"),
        json.wholeOrNull("full"),
        json.wholeOrNull("evacuationFailures"),
        json.wholeOrNull("outOfMemoryErrors"));
  }

  private static Phase phase(JsonFields json) {
    return new Phase(
        json.text("id"),
        json.text("name"),
        json.upTo(MAX_DEPTH, "depth"),
        json.whole("count"),
        json.number("totalMillis"),
        json.numbers("levelsMillis"),
        json.has("workers") ? workers(json.object("workers")) : null);
  }

  private static Phase.Workers workers(JsonFields json) {
    return new Phase.Workers(
        json.upTo(Integer.MAX_VALUE, "count"),
        json.number("averageMillis"),
        json.number("minMillis"),
        json.number("maxMillis"),
        json.number("sumMillis"));
  }

  private static Rewriting rewriting(JsonFields json) {
    return new Rewriting(
        json.whole("classes"),
        json.whole("sites"),
        json.whole("skippedMethods"),
        json.whole("failedClasses"));
  }
}
