package dev.allocpacer.report;

import dev.allocpacer.log.Text;
import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Episode;
import dev.allocpacer.snapshot.Phase;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.Waits;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** The report for a terminal or a log. Its histogram and phase rows keep HotSpot's layout. */
public final class TextReport {
  private static final int PHASE_NAME_WIDTH = 30;
  private static final int LATEST_EPISODES = 10;
  private static final int ALLOCATORS_WITH_SITES = 5;
  private static final int SITES_EACH = 3;

  /** One very long name overflows its own row instead of widening all of them. */
  private static final int WIDEST_COLUMN = 48;

  private final StringBuilder out = new StringBuilder();
  private final Snapshot snapshot;

  private TextReport(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  /** Returns the whole report, ending in a line break. */
  public static String render(Snapshot snapshot) {
    TextReport report = new TextReport(snapshot);
    report.findings();
    report.summary();
    report.routes();
    report.pacing();
    report.allocators();
    report.sites();
    report.details();
    report.phases();
    report.list("NOTES:", snapshot.notes());
    return report.out.toString();
  }

  /** Returns the lines that name the JVM and give the diagnosis, ending in a line break. */
  public static String firstLines(Snapshot snapshot) {
    TextReport report = new TextReport(snapshot);
    report.findings();
    return report.out.toString();
  }

  private void findings() {
    line("allocpacer report: " + new Summary(snapshot).subject());
    labelled(new Findings(snapshot).lines());
  }

  private void summary() {
    Summary summary = new Summary(snapshot);
    line("");
    line(summary.headline());
    labelled(summary.lines());
    list("ADVICE:", Advice.of(snapshot));
  }

  private void labelled(List<Summary.Line> lines) {
    lines.forEach(each -> line(each.label() + ": " + each.text() + "."));
  }

  private void routes() {
    if (!snapshot.routes().isEmpty()) {
      heading("ROUTES:");
      table(Table.routes(snapshot));
    }
    if (!snapshot.largestTasks().isEmpty()) {
      heading("LARGEST TASKS:");
      table(Table.largestTasks(snapshot));
    }
  }

  private void pacing() {
    heading("ALLOCATION PACING:");
    line(Wording.maxDelay(snapshot));
    line("");
    line(
        "Threads that allocate faster than they are allowed to wait at an allocation, which gives");
    line("the collector time to catch up. These waits appear in no GC log.");
    line(Wording.LONG_WAITS);
    line("");
    line("Actual pacing delays histogram:");
    line("");
    line(Units.format("%10s - %10s  %12s%12s", "From", "To", "Count", "Sum"));
    long count = 0;
    double sumMillis = 0;
    for (Waits.Level level : snapshot.pacing().histogram()) {
      String range = Units.format("%7d ms - %7d ms", level.fromMillis(), level.toMillis());
      histogramRow(range, level.count(), level.sumMillis());
      count += level.count();
      sumMillis += Units.finite(level.sumMillis());
    }
    histogramRow("Total", count, sumMillis);
    if (snapshot.pacing().deferred() > 0) {
      line("");
      line("Waits put off as unsafe: " + Wording.deferrals(snapshot.pacing()));
    }
  }

  private void histogramRow(String label, long count, double sumMillis) {
    line(Units.format("%23s: %12d%12.0f ms", label, count, Units.finite(sumMillis)));
  }

  private void allocators() {
    heading("ALLOCATORS:");
    if (snapshot.allocators().isEmpty()) {
      line(Wording.NO_ALLOCATORS);
    } else {
      table(Table.allocators(snapshot));
    }
  }

  private void sites() {
    List<Allocator> sampled =
        snapshot.allocators().stream()
            .filter(allocator -> !allocator.sites().isEmpty())
            .limit(ALLOCATORS_WITH_SITES)
            .toList();
    if (!sampled.isEmpty()) {
      heading("TOP ALLOCATION SITES:");
    }
    for (Allocator allocator : sampled) {
      line(allocator.name());
      for (Allocator.Site site : allocator.sites().stream().limit(SITES_EACH).toList()) {
        String lead = Units.percent(site.share());
        for (String frame : site.frames()) {
          line(Units.format("%8s  %s", lead, lead.isEmpty() ? "  from " + frame : frame));
          lead = "";
        }
      }
    }
  }

  private void details() {
    if (!snapshot.forecasts().isEmpty()) {
      heading("FORECASTS:");
      table(Table.forecasts(snapshot));
    }
    List<Episode> episodes = snapshot.episodes();
    if (!episodes.isEmpty()) {
      heading("EPISODES:");
      int earlier = Math.max(0, episodes.size() - LATEST_EPISODES);
      table(Table.episodes(snapshot, episodes.subList(earlier, episodes.size())));
      if (earlier > 0) {
        line("The JSON and HTML reports also list the " + earlier + " before these.");
      }
    }
    line("");
    line("DIRECT MEMORY: " + Wording.directMemory(snapshot.directMemory()));
    if (snapshot.jvm().residentBytes() != null) {
      line("RESIDENT MEMORY: " + Wording.residentMemory(snapshot));
    }
    line("REWRITING: " + Wording.rewriting(snapshot.rewriting()));
  }

  private void phases() {
    if (snapshot.phases().isEmpty()) {
      return;
    }
    heading("PHASE TIMINGS:");
    line("Total, mean (a), count (n), and the 0th, 25th, 50th, 75th and 100th percentile (lvls).");
    for (String sentence : Wording.PHASES.split("(?<=\\.) ", -1)) {
      line(sentence);
    }
    line("");
    int width = PHASE_NAME_WIDTH;
    for (Phase phase : snapshot.phases()) {
      width = Math.max(width, Math.min(WIDEST_COLUMN, indented(phase).length()));
    }
    for (Phase phase : snapshot.phases()) {
      line(pad(indented(phase), width, false) + times(phase));
      Phase.Workers workers = phase.workers();
      if (workers != null) {
        line("  ".repeat(phase.depth() + 1) + workers(workers));
      }
    }
  }

  private static String indented(Phase phase) {
    return "  ".repeat(phase.depth()) + Wording.label(phase);
  }

  private static String times(Phase phase) {
    return Units.format(
        " = %8.3f s (a = %8.0f us) (n = %5d) (lvls, us = %s)",
        Units.finite(phase.totalMillis()) / 1000,
        Wording.meanMillis(phase) * 1000,
        phase.count(),
        phase.levelsMillis().stream()
            .map(level -> Units.format("%8.0f", Units.finite(level) * 1000))
            .collect(Collectors.joining(", ")));
  }

  private static String workers(Phase.Workers workers) {
    return Units.format(
        "(workers = %d, us: avg = %.0f, min = %.0f, max = %.0f, sum = %.0f)",
        workers.count(),
        workers.averageMillis() * 1000,
        workers.minMillis() * 1000,
        workers.maxMillis() * 1000,
        workers.sumMillis() * 1000);
  }

  private <T> void table(Table<T> table) {
    List<StringBuilder> lines = new ArrayList<>();
    for (int i = 0; i <= table.rows().size(); i++) {
      lines.add(new StringBuilder());
    }
    for (Table.Column<T> column : table.columns()) {
      List<String> cells = new ArrayList<>(List.of(column.heading()));
      table.rows().forEach(row -> cells.add(Text.printable(column.cell().apply(row))));
      int width = Math.min(WIDEST_COLUMN, cells.stream().mapToInt(String::length).max().orElse(0));
      for (int i = 0; i < cells.size(); i++) {
        lines.get(i).append("  ").append(pad(cells.get(i), width, column.numeric()));
      }
    }
    lines.forEach(each -> line(each.toString().stripTrailing()));
  }

  private static String pad(String text, int width, boolean alignRight) {
    String spaces = " ".repeat(Math.max(0, width - text.length()));
    return alignRight ? spaces + text : text + spaces;
  }

  private void list(String title, List<String> items) {
    if (!items.isEmpty()) {
      heading(title);
      items.forEach(item -> line("- " + item));
    }
  }

  private void heading(String title) {
    out.append('\n').append(title).append("\n\n");
  }

  /** Every line passes through here, so no text of others can break one or reach the terminal. */
  private void line(String text) {
    out.append(Text.printable(text)).append('\n');
  }
}
