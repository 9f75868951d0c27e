package dev.allocpacer.report;

import dev.allocpacer.diagnosis.Symptoms;
import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Phase;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.Waits;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The report as one file that has no script and loads nothing, so it works offline and in mail. */
public final class HtmlReport {
  private static final String POLICY = "default-src 'none'; style-src 'unsafe-inline'";
  private static final int ALLOCATORS_WITH_SITES = 10;

  /** A longer table starts with its sub-phases folded away. */
  private static final int MOST_UNFOLDED_PHASES = 40;

  private final Markup html = new Markup();
  private final Snapshot snapshot;
  private final Summary summary;

  private HtmlReport(Snapshot snapshot) {
    this.snapshot = snapshot;
    summary = new Summary(snapshot);
  }

  /** Returns the whole page, which declares itself as UTF-8. */
  public static String render(Snapshot snapshot) {
    HtmlReport report = new HtmlReport(snapshot);
    report.html.trusted("<!DOCTYPE html>\n").open("html", "lang", "en");
    report.head();
    report.html.open("body");
    report.header();
    report.list("advice", "Advice", Advice.of(snapshot));
    report.tableSection("routes", "Routes", Table.routes(snapshot));
    report.timeline();
    report.tableSection("largest-tasks", "Largest tasks", Table.largestTasks(snapshot));
    report.histogram();
    report.allocators();
    report.tableSection("forecasts", "Forecasts and outcomes", Table.forecasts(snapshot));
    report.tableSection("episodes", "Episodes", Table.episodes(snapshot, snapshot.episodes()));
    report.phases();
    report.details();
    report.list("notes", "Notes", snapshot.notes());
    return report.html.close().close().trusted("\n").toString();
  }

  private void head() {
    html.open("head").single("meta", "charset", "utf-8");
    html.single("meta", "http-equiv", "Content-Security-Policy", "content", POLICY);
    html.single("meta", "name", "viewport", "content", "width=device-width, initial-scale=1");
    html.element("title", "allocpacer report: " + snapshot.jvm().application());
    try (InputStream style = HtmlReport.class.getResourceAsStream("report.css")) {
      byte[] css = Objects.requireNonNull(style, "report.css").readAllBytes();
      html.open("style").trusted(new String(css, StandardCharsets.UTF_8)).close().close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void header() {
    html.open("header").element("div", "allocpacer", "class", "brand");
    Findings findings = new Findings(snapshot);
    html.element("h1", findings.title());
    html.open("p", "class", "muted").text(summary.subject()).single("br");
    html.text("Started " + Wording.clock(snapshot, 0)).close();
    html.open("dl");
    labelled(findings.lines());
    html.close().element("h2", summary.headline()).open("dl");
    labelled(summary.lines());
    html.close().open("div", "class", "figures");
    Waits waits = snapshot.pacing();
    if (summary.onlyObserved()) {
      figure(Units.millis(waits.wouldWaitMillis()), "would have been waited", false);
    } else {
      figure(Units.millis(waits.waitedMillis()), "waited by all threads", false);
      figure(Units.count(waits.waits()), waits.waits() == 1 ? "wait" : "waits", false);
    }
    double allocated = snapshot.allocators().stream().mapToDouble(Allocator::allocatedBytes).sum();
    figure(Units.bytes(allocated), "attributed to allocators", false);
    long errors = new Symptoms(snapshot).heapErrors() + snapshot.directMemory().outOfMemoryErrors();
    if (errors > 0) {
      figure(Units.count(errors), errors == 1 ? "OutOfMemoryError" : "OutOfMemoryErrors", true);
    }
    for (Summary.Count count : summary.troubleCounts()) {
      String noun = count.noun() + (count.count() == 1 ? "" : "s");
      figure(Units.count(count.count()), noun, count.count() > 0);
    }
    html.close().close();
  }

  private void labelled(List<Summary.Line> lines) {
    lines.forEach(line -> html.element("dt", line.label()).element("dd", line.text()));
  }

  private void figure(String value, String label, boolean bad) {
    html.open("div", "class", bad ? "figure bad" : "figure").element("strong", value);
    html.element("span", label, "class", "muted").close();
  }

  private void timeline() {
    section("timeline", "Timeline");
    if (snapshot.timeline().size() < 2) {
      remark("There is not enough history for a timeline.");
    } else {
      new TimelineChart(html, snapshot, summary.onlyObserved()).draw();
    }
    html.close();
  }

  private void histogram() {
    section("histogram", "Pacing delays");
    List<Waits.Level> levels = snapshot.pacing().histogram();
    if (levels.isEmpty()) {
      html.element("p", "Nobody waited.");
    } else {
      List<Table.Column<Waits.Level>> columns =
          List.of(
              new Table.Column<>("From", true, level -> Units.count(level.fromMillis()) + " ms"),
              new Table.Column<>("To", true, level -> Units.count(level.toMillis()) + " ms"),
              new Table.Column<>("Count", true, level -> Units.count(level.count())),
              new Table.Column<>("Sum", true, level -> Units.millis(level.sumMillis())));
      table(new Table<>(columns, levels), new Bar<>("Waits", Waits.Level::count));
    }
    remark(Wording.maxDelay(snapshot) + " " + Wording.LONG_WAITS);
    html.close();
  }

  private void allocators() {
    section("allocators", "Allocators");
    if (snapshot.allocators().isEmpty()) {
      html.element("p", Wording.NO_ALLOCATORS);
    } else {
      table(Table.allocators(snapshot), new Bar<>("Bytes", Allocator::allocatedBytes));
    }
    snapshot.allocators().stream()
        .filter(allocator -> !allocator.sites().isEmpty())
        .limit(ALLOCATORS_WITH_SITES)
        .forEach(this::sites);
    html.close();
  }

  private void sites(Allocator allocator) {
    html.element("h3", "Where " + allocator.name() + " allocates");
    html.open("table", "class", "sites").open("tbody");
    for (Allocator.Site site : allocator.sites()) {
      html.open("tr", "title", Units.counted(site.samples(), "sample"));
      html.element("td", Units.percent(site.share()), "class", "n").open("td");
      site.frames().forEach(frame -> html.element("code", frame));
      html.close().close();
    }
    html.close().close();
  }

  private void phases() {
    List<Phase> phases = snapshot.phases();
    if (phases.isEmpty()) {
      return;
    }
    section("phases", "Phases");
    if (phases.stream().anyMatch(phase -> phase.depth() > 0)) {
      String state = phases.size() > MOST_UNFOLDED_PHASES ? "data-folded" : "checked";
      html.single("input", "type", "checkbox", "id", "sub-phases", state, "");
      html.element("label", " Show sub-phases", "for", "sub-phases", "class", "muted");
    }
    boolean workers = phases.stream().anyMatch(phase -> phase.workers() != null);
    html.open("table").open("thead").open("tr").element("th", "Phase");
    for (String heading : List.of("Total", "Count", "Mean", "Min", "25 %", "50 %", "75 %", "Max")) {
      html.element("th", heading, "class", "n");
    }
    if (workers) {
      html.element("th", "Workers", "class", "n");
    }
    html.close().close().open("tbody");
    phases.forEach(phase -> phaseRow(phase, workers));
    html.close().close();
    remark(Wording.PHASES);
    html.close();
  }

  private void phaseRow(Phase phase, boolean workerColumn) {
    html.open("tr", "class", phase.depth() == 0 ? "root" : "sub");
    html.element(
        "td", Wording.label(phase), "style", "padding-left:" + (10 + 18 * phase.depth()) + "px");
    html.element("td", Units.millis(phase.totalMillis()), "class", "n");
    html.element("td", Units.count(phase.count()), "class", "n");
    html.element("td", Units.millis(Wording.meanMillis(phase)), "class", "n");
    phase.levelsMillis().forEach(level -> html.element("td", Units.millis(level), "class", "n"));
    Phase.Workers workers = phase.workers();
    if (workers != null) {
      html.element(
          "td",
          workers.count() + " x " + Units.millis(workers.averageMillis()),
          "class",
          "n",
          "title",
          Units.format(
              "Per worker and cycle: from %s to %s, %s in all",
              Units.millis(workers.minMillis()),
              Units.millis(workers.maxMillis()),
              Units.millis(workers.sumMillis())));
    } else if (workerColumn) {
      html.element("td", "");
    }
    html.close();
  }

  private void details() {
    section("details", "Details");
    html.open("dl").element("dt", "Direct memory");
    html.element("dd", Wording.directMemory(snapshot.directMemory()));
    if (snapshot.jvm().residentBytes() != null) {
      html.element("dt", "Resident memory").element("dd", Wording.residentMemory(snapshot));
    }
    html.element("dt", "Waits put off as unsafe");
    html.element("dd", Wording.deferrals(snapshot.pacing()));
    html.element("dt", "Rewriting").element("dd", Wording.rewriting(snapshot.rewriting()));
    html.close().close();
  }

  private <T> void tableSection(String id, String title, Table<T> table) {
    if (!table.rows().isEmpty()) {
      section(id, title);
      table(table, null);
      html.close();
    }
  }

  private <T> void table(Table<T> table, @Nullable Bar<T> bar) {
    html.open("table").open("thead").open("tr");
    table.columns().forEach(column -> cell("th", column, column.heading()));
    double longest = 0;
    if (bar != null) {
      html.element("th", bar.heading(), "class", "track");
      longest = table.rows().stream().mapToDouble(bar.length()).max().orElse(0);
    }
    html.close().close().open("tbody");
    for (T row : table.rows()) {
      html.open("tr");
      table.columns().forEach(column -> cell("td", column, column.cell().apply(row)));
      if (bar != null) {
        double share = Units.finite(bar.length().applyAsDouble(row) / longest);
        String width = Units.format("width:%.1f%%", 100 * share);
        html.open("td").element("div", "", "class", "bar", "style", width).close();
      }
      html.close();
    }
    html.close().close();
  }

  private void cell(String tag, Table.Column<?> column, String text) {
    html.element(tag, text, column.numeric() ? new String[] {"class", "n"} : new String[0]);
  }

  private void list(String id, String title, List<String> items) {
    if (!items.isEmpty()) {
      section(id, title);
      html.open("ul");
      items.forEach(item -> html.element("li", item));
      html.close().close();
    }
  }

  private void section(String id, String title) {
    html.trusted("\n").open("section", "id", id).element("h2", title);
  }

  private void remark(String text) {
    html.element("p", text, "class", "muted");
  }

  /** A last column of bars, each as long as its row's share of the greatest value. */
  private record Bar<T>(String heading, ToDoubleFunction<T> length) {}
}
