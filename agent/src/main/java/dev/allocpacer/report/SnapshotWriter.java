package dev.allocpacer.report;

import com.fasterxml.jackson.core.JsonGenerator;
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
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a snapshot's fields by name. It runs every second, so it uses no reflection. */
final class SnapshotWriter {
  private final JsonGenerator json;

  SnapshotWriter(JsonGenerator json) {
    this.json = json;
  }

  void write(Snapshot snapshot) throws IOException {
    json.writeStartObject();
    json.writeNumberField("format", JsonReport.FORMAT);
    object("jvm", snapshot.jvm(), this::jvm);
    json.writeNumberField("atMillis", snapshot.atMillis());
    json.writeStringField("mode", snapshot.mode());
    json.writeStringField("policy", snapshot.policy());
    json.writeStringField("collector", snapshot.collector());
    number("maxDelayMillis", snapshot.maxDelayMillis());
    object("diagnosis", snapshot.diagnosis(), this::diagnosis);
    object("status", snapshot.status(), this::status);
    object("pacing", snapshot.pacing(), this::waits);
    objects("allocators", snapshot.allocators(), this::allocator);
    objects("routes", snapshot.routes(), this::route);
    object("lightDelay", snapshot.lightDelay(), this::lightDelay);
    object("taskMemory", snapshot.taskMemory(), this::taskMemory);
    object("directMemory", snapshot.directMemory(), this::directMemory);
    objects("forecasts", snapshot.forecasts(), this::forecast);
    objects("episodes", snapshot.episodes(), this::episode);
    objects("timeline", snapshot.timeline(), this::point);
    object("trouble", snapshot.trouble(), this::trouble);
    objects("phases", snapshot.phases(), this::phase);
    object("rewriting", snapshot.rewriting(), this::rewriting);
    list("notes", snapshot.notes(), json::writeString);
    json.writeEndObject();
  }

  private void jvm(Jvm jvm) throws IOException {
    json.writeNumberField("pid", jvm.pid());
    json.writeStringField("javaVersion", jvm.javaVersion());
    json.writeStringField("application", jvm.application());
    json.writeNumberField("startEpochMillis", jvm.startEpochMillis());
    json.writeNumberField("maxHeapBytes", jvm.maxHeapBytes());
    wholeOrNull("memoryLimitBytes", jvm.memoryLimitBytes());
  }

  private void diagnosis(Diagnosis diagnosis) throws IOException {
    json.writeStringField("cause", diagnosis.cause());
    json.writeStringField("culprit", diagnosis.culprit());
    wholeOrNull("suggestedMaxHeapBytes", diagnosis.suggestedMaxHeapBytes());
  }

  private void status(Status status) throws IOException {
    json.writeStringField("state", status.state());
    json.writeStringField("reason", status.reason());
    json.writeStringField("phase", status.phase());
    json.writeNumberField("usedBytes", status.usedBytes());
    json.writeNumberField("freeBytes", status.freeBytes());
    number("allocatedBytesPerSecond", status.allocatedBytesPerSecond());
    numberOrNull("runwayMillis", status.runwayMillis());
    numberOrNull("allowedBytesPerSecond", status.allowedBytesPerSecond());
    json.writeNumberField("budgetBytes", status.budgetBytes());
    number("tax", status.tax());
    number("pressure", status.pressure());
  }

  private void waits(Waits waits) throws IOException {
    json.writeNumberField("waits", waits.waits());
    number("waitedMillis", waits.waitedMillis());
    number("wouldWaitMillis", waits.wouldWaitMillis());
    json.writeNumberField("deferred", waits.deferred());
    objects("histogram", waits.histogram(), this::level);
    objects("causes", waits.causes(), this::cause);
    objects("deferrals", waits.deferrals(), this::deferral);
  }

  private void deferral(Waits.Deferral deferral) throws IOException {
    json.writeStringField("reason", deferral.reason());
    json.writeNumberField("count", deferral.count());
    json.writeStringField("allocator", deferral.allocator());
  }

  private void level(Waits.Level level) throws IOException {
    json.writeNumberField("fromMillis", level.fromMillis());
    json.writeNumberField("toMillis", level.toMillis());
    json.writeNumberField("count", level.count());
    number("sumMillis", level.sumMillis());
  }

  private void cause(Waits.Cause cause) throws IOException {
    json.writeStringField("cause", cause.cause());
    json.writeNumberField("waits", cause.waits());
    number("waitedMillis", cause.waitedMillis());
    number("wouldWaitMillis", cause.wouldWaitMillis());
  }

  private void allocator(Allocator allocator) throws IOException {
    json.writeStringField("name", allocator.name());
    json.writeStringField("kind", allocator.kind());
    json.writeNumberField("allocatedBytes", allocator.allocatedBytes());
    json.writeNumberField("directBytes", allocator.directBytes());
    number("bytesPerSecond", allocator.bytesPerSecond());
    json.writeNumberField("waits", allocator.waits());
    number("waitedMillis", allocator.waitedMillis());
    number("wouldWaitMillis", allocator.wouldWaitMillis());
    json.writeBooleanField("outOfReach", allocator.outOfReach());
    objects("sites", allocator.sites(), this::site);
  }

  private void site(Allocator.Site site) throws IOException {
    list("frames", site.frames(), json::writeString);
    json.writeNumberField("samples", site.samples());
    number("share", site.share());
  }

  private void route(Route route) throws IOException {
    json.writeStringField("name", route.name());
    json.writeNumberField("tasks", route.tasks());
    json.writeNumberField("allocatedBytes", route.allocatedBytes());
    json.writeNumberField("largestTaskBytes", route.largestTaskBytes());
    json.writeNumberField("heldBytes", route.heldBytes());
    number("waitedMillis", route.waitedMillis());
    json.writeNumberField("shed", route.shed());
    json.writeNumberField("aborted", route.aborted());
  }

  private void lightDelay(LightDelay delay) throws IOException {
    object("paced", delay.paced(), this::delays);
    object("unpaced", delay.unpaced(), this::delays);
  }

  private void delays(LightDelay.Delays delays) throws IOException {
    json.writeNumberField("count", delays.count());
    number("p50Millis", delays.p50Millis());
    number("p99Millis", delays.p99Millis());
  }

  private void taskMemory(TaskMemory memory) throws IOException {
    json.writeNumberField("tasks", memory.tasks());
    json.writeNumberField("wantedBytes", memory.wantedBytes());
    json.writeNumberField("restBytes", memory.restBytes());
    json.writeNumberField("largestBytes", memory.largestBytes());
    json.writeStringField("largestOwner", memory.largestOwner());
    json.writeNumberField("runaways", memory.runaways());
    json.writeNumberField("aborted", memory.aborted());
  }

  private void directMemory(DirectMemory directMemory) throws IOException {
    json.writeNumberField("maxBytes", directMemory.maxBytes());
    json.writeNumberField("usedBytes", directMemory.usedBytes());
    json.writeNumberField("peakBytes", directMemory.peakBytes());
    json.writeNumberField("cleanings", directMemory.cleanings());
    json.writeNumberField("outOfMemoryErrors", directMemory.outOfMemoryErrors());
  }

  private void forecast(Forecast forecast) throws IOException {
    json.writeStringField("name", forecast.name());
    json.writeStringField("unit", forecast.unit());
    json.writeNumberField("count", forecast.count());
    number("meanPredicted", forecast.meanPredicted());
    number("meanActual", forecast.meanActual());
    number("next", forecast.next());
  }

  private void episode(Episode episode) throws IOException {
    json.writeNumberField("atMillis", episode.atMillis());
    json.writeStringField("state", episode.state());
    json.writeStringField("reason", episode.reason());
  }

  private void point(TimelinePoint point) throws IOException {
    json.writeNumberField("atMillis", point.atMillis());
    json.writeNumberField("usedBytes", point.usedBytes());
    number("allocatedBytesPerSecond", point.allocatedBytesPerSecond());
    numberOrNull("allowedBytesPerSecond", point.allowedBytesPerSecond());
    number("waitedMillis", point.waitedMillis());
    json.writeNumberField("collections", point.collections());
    json.writeNumberField("troubles", point.troubles());
    json.writeNumberField("fullCollections", point.fullCollections());
    json.writeNumberField("pausedMillis", point.pausedMillis());
    json.writeNumberField("unseenMillis", point.unseenMillis());
    json.writeNumberField("keptBytes", point.keptBytes());
    wholeOrNull("liveBytes", point.liveBytes());
    json.writeNumberField("largeArrayBytes", point.largeArrayBytes());
  }

  private void trouble(Trouble trouble) throws IOException {
    wholeOrNull("stalls", trouble.stalls());
    wholeOrNull("stalledCycles", trouble.stalledCycles());
    wholeOrNull("degenerated", trouble.degenerated());
    wholeOrNull("full", trouble.full());
    wholeOrNull("evacuationFailures", trouble.evacuationFailures());
    wholeOrNull("outOfMemoryErrors", trouble.outOfMemoryErrors());
  }

  private void phase(Phase phase) throws IOException {
    json.writeStringField("id", phase.id());
    json.writeStringField("name", phase.name());
    json.writeNumberField("depth", phase.depth());
    json.writeNumberField("count", phase.count());
    number("totalMillis", phase.totalMillis());
    list("levelsMillis", phase.levelsMillis(), level -> json.writeNumber(Units.finite(level)));
    Phase.Workers workers = phase.workers();
    if (workers == null) {
      json.writeNullField("workers");
    } else {
      object("workers", workers, this::workers);
    }
  }

  private void workers(Phase.Workers workers) throws IOException {
    json.writeNumberField("count", workers.count());
    number("averageMillis", workers.averageMillis());
    number("minMillis", workers.minMillis());
    number("maxMillis", workers.maxMillis());
    number("sumMillis", workers.sumMillis());
  }

  private void rewriting(Rewriting rewriting) throws IOException {
    json.writeNumberField("classes", rewriting.classes());
    json.writeNumberField("sites", rewriting.sites());
    json.writeNumberField("skippedMethods", rewriting.skippedMethods());
    json.writeNumberField("failedClasses", rewriting.failedClasses());
  }

  private <T> void object(String name, T value, Part<T> fields) throws IOException {
    json.writeObjectFieldStart(name);
    fields.write(value);
    json.writeEndObject();
  }

  private <T> void objects(String name, List<T> rows, Part<T> fields) throws IOException {
    list(
        name,
        rows,
        row -> {
          json.writeStartObject();
          fields.write(row);
          json.writeEndObject();
        });
  }

  private <T> void list(String name, List<T> values, Part<T> element) throws IOException {
    json.writeArrayFieldStart(name);
    for (T value : values) {
      element.write(value);
    }
    json.writeEndArray();
  }

  private void number(String name, double value) throws IOException {
    json.writeNumberField(name, Units.finite(value));
  }

  private void numberOrNull(String name, @Nullable Double value) throws IOException {
    if (value == null || !Double.isFinite(value)) {
      json.writeNullField(name);
    } else {
      json.writeNumberField(name, value);
    }
  }

  private void wholeOrNull(String name, @Nullable Long value) throws IOException {
    if (value == null) {
      json.writeNullField(name);
    } else {
      json.writeNumberField(name, value);
    }
  }

  private interface Part<T> {
    void write(T value) throws IOException;
  }
}
