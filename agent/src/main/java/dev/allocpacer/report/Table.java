package dev.allocpacer.report;

import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Episode;
import dev.allocpacer.snapshot.Forecast;
import dev.allocpacer.snapshot.LargeTask;
import dev.allocpacer.snapshot.Route;
import dev.allocpacer.snapshot.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** The columns and wording that the text and HTML reports share. Nothing is escaped. */
record Table<T>(List<Column<T>> columns, List<T> rows) {
  record Column<T>(String heading, boolean numeric, Function<T, String> cell) {}

  static Table<Allocator> allocators(Snapshot snapshot) {
    List<Allocator> rows = snapshot.allocators();
    List<Column<Allocator>> columns = new ArrayList<>();
    columns.add(new Column<>("Name", false, Allocator::name));
    columns.add(
        new Column<>(
            "Kind", false, row -> row.kind() + (row.outOfReach() ? ", out of reach" : "")));
    columns.add(new Column<>("Allocated", true, row -> Units.bytes(row.allocatedBytes())));
    if (rows.stream().anyMatch(row -> row.directBytes() > 0)) {
      columns.add(new Column<>("Direct", true, row -> Units.bytes(row.directBytes())));
    }
    columns.add(new Column<>("Waits", true, row -> Units.count(row.waits())));
    columns.add(new Column<>("Waited", true, row -> Units.millis(row.waitedMillis())));
    if (snapshot.mode().equals("observe") || snapshot.pacing().wouldWaitMillis() > 0) {
      columns.add(new Column<>("Would wait", true, row -> Units.millis(row.wouldWaitMillis())));
    }
    return new Table<>(columns, rows);
  }

  static Table<Route> routes(Snapshot snapshot) {
    List<Route> rows = snapshot.routesCulpritFirst();
    List<Column<Route>> columns = new ArrayList<>();
    columns.add(new Column<>("Route", false, Route::name));
    columns.add(new Column<>("Tasks", true, row -> Units.count(row.tasks())));
    columns.add(new Column<>("Allocated", true, row -> Units.bytes(row.allocatedBytes())));
    columns.add(new Column<>("Largest task", true, row -> Units.bytes(row.largestTaskBytes())));
    columns.add(new Column<>("One holds", true, row -> Units.bytesIfKnown(row.heldBytes())));
    columns.add(new Column<>("Waited", true, row -> Units.millis(row.waitedMillis())));
    if (rows.stream().anyMatch(row -> row.leftBehindBytes() > 0)) {
      columns.add(
          new Column<>("Left behind", true, row -> Units.bytesIfKnown(row.leftBehindBytes())));
    }
    if (rows.stream().anyMatch(row -> row.shed() + row.aborted() > 0)) {
      columns.add(new Column<>("Shed", true, row -> Units.count(row.shed())));
      columns.add(new Column<>("Aborted", true, row -> Units.count(row.aborted())));
    }
    return new Table<>(columns, rows);
  }

  static Table<LargeTask> largestTasks(Snapshot snapshot) {
    List<LargeTask> rows = snapshot.largestTasks();
    List<Column<LargeTask>> columns = new ArrayList<>();
    columns.add(new Column<>("Task", false, LargeTask::name));
    columns.add(new Column<>("Began", false, row -> Units.clock(row.startEpochMillis())));
    columns.add(new Column<>("Took", true, row -> Units.millis(row.millis())));
    columns.add(new Column<>("Allocated", true, row -> Units.bytes(row.allocatedBytes())));
    columns.add(new Column<>("Held", true, row -> Units.bytes(row.heldBytes())));
    columns.add(new Column<>("Waited", true, row -> Units.millis(row.waitedMillis())));
    if (rows.stream().anyMatch(row -> row.traceId() != null)) {
      columns.add(new Column<>("Trace", false, row -> Objects.toString(row.traceId(), "-")));
    }
    columns.add(new Column<>("Site", false, row -> Objects.toString(row.site(), "-")));
    return new Table<>(columns, rows);
  }

  static Table<Forecast> forecasts(Snapshot snapshot) {
    return new Table<>(
        List.of(
            new Column<>("Quantity", false, Forecast::name),
            new Column<>("Outcomes", true, row -> Units.count(row.count())),
            new Column<>("Mean forecast", true, row -> mean(row, row.meanPredicted())),
            new Column<>("Mean outcome", true, row -> mean(row, row.meanActual())),
            new Column<>("Next forecast", true, row -> quantity(row.unit(), row.next()))),
        snapshot.forecasts());
  }

  static Table<Episode> episodes(Snapshot snapshot, List<Episode> rows) {
    return new Table<>(
        List.of(
            new Column<>("Time", false, row -> Wording.clock(snapshot, row.atMillis())),
            new Column<>("Uptime", true, row -> Units.millis(row.atMillis())),
            new Column<>("State", false, Episode::state),
            new Column<>("Reason", false, Episode::reason)),
        rows);
  }

  private static String mean(Forecast forecast, double value) {
    return forecast.count() == 0 ? "-" : quantity(forecast.unit(), value);
  }

  private static String quantity(String unit, double value) {
    return switch (unit) {
      case "ms" -> Units.millis(value);
      case "bytes" -> Units.bytes(value);
      case "bytes/s" -> Units.rate(value);
      case "ratio" -> Units.percent(value);
      default -> Units.number(value) + " " + unit;
    };
  }
}
