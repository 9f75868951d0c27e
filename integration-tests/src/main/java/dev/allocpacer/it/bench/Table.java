package dev.allocpacer.it.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Renders rows as Markdown: medians, with the range where it matters. Empty columns are left out.
 */
final class Table {
  /** Columns in which an empty entry means none. */
  private static final List<String> COUNTS =
      List.of("stalls", "degenerated", "full", "errors", "failed runs");

  private Table() {}

  static String render(List<Comparison> rows) {
    Map<String, List<String>> columns = new LinkedHashMap<>();
    for (Comparison row : rows) {
      entries(row)
          .forEach(
              (head, text) -> columns.computeIfAbsent(head, key -> new ArrayList<>()).add(text));
    }
    columns.values().removeIf(column -> column.stream().allMatch(String::isEmpty));
    for (String head : COUNTS) {
      columns.getOrDefault(head, new ArrayList<>()).replaceAll(text -> text.isEmpty() ? "0" : text);
    }
    List<StringBuilder> lines = new ArrayList<>();
    columns.forEach(
        (head, column) -> {
          column.add(0, head);
          int width = column.stream().mapToInt(String::length).max().orElseThrow();
          column.add(1, "-".repeat(width));
          for (int i = 0; i < column.size(); i++) {
            if (i == lines.size()) {
              lines.add(new StringBuilder("|"));
            }
            lines.get(i).append(("%-" + (width + 1) + "s |").formatted(" " + column.get(i)));
          }
        });
    return lines.stream().map(line -> line + "\n").collect(Collectors.joining());
  }

  /** Describes one run on a line. */
  static String summary(Run run) {
    Map<String, String> entries = entries(new Comparison(new Row(List.of(run)), null));
    List.of("workload", "JVM", "variant", "runs", "verdict").forEach(entries::remove);
    return entries.entrySet().stream()
        .filter(entry -> !entry.getValue().isEmpty())
        .map(entry -> entry.getKey() + ": " + entry.getValue())
        .collect(Collectors.joining("; "));
  }

  private static Map<String, String> entries(Comparison comparison) {
    Row row = comparison.row();
    Map<String, String> entries = new LinkedHashMap<>();
    entries.put("workload", row.latest().workload());
    entries.put("JVM", row.latest().platform());
    entries.put("variant", row.latest().variant());
    entries.put("runs", Integer.toString(row.runs().size()));
    entries.put("verdict", comparison.isPaced() ? verdict(comparison) : "");
    entries.put("took ms", withRange(row, Figures::elapsedMillis));
    entries.put("p99 ms", withRange(row, figures -> unlessZero(figures.p99Millis())));
    entries.put("lower by", ratio(Measure.LOWER, comparison, "x"));
    entries.put("ops/s", withRange(row, figures -> unlessZero(figures.throughput())));
    entries.put("kept", ratio(Measure.KEPT, comparison, " %"));
    long errors = Math.round(row.values(Figures::errors).stream().mapToDouble(e -> e).sum());
    entries.put("errors", errors == 0 ? "" : Long.toString(errors));
    entries.put("failed runs", row.failed() == 0 ? "" : Long.toString(row.failed()));
    entries.put("s to OutOfMemoryError", withRange(row, Figures::outOfMemorySeconds));
    entries.put("stalls", count(row, figures -> figures.trouble().stalls()));
    entries.put("degenerated", count(row, figures -> figures.trouble().degenerated()));
    entries.put("full", count(row, figures -> figures.trouble().full()));
    entries.put(
        "in pauses",
        row.median(figures -> figures.trouble().pauseShare()).map(Table::percent).orElse(""));
    entries.put("waits", row.median(Figures::waits).map(Table::whole).orElse(""));
    entries.put(
        "requests' share of waiting",
        row.median(Figures::requestWaitShare).map(share -> digits(share * 100) + " %").orElse(""));
    entries.put("cause and culprit", comparison.isPaced() ? diagnoses(comparison) : "");
    return entries;
  }

  private static String verdict(Comparison comparison) {
    return comparison.verdict().text() + (comparison.goal().aim() ? " (only an aim)" : "");
  }

  private static String diagnoses(Comparison comparison) {
    List<Figures.Report> reports = comparison.row().reports();
    return reports.isEmpty()
        ? "no report"
        : reports.stream()
            .map(
                report ->
                    (comparison.goal().agreesWith(report) || comparison.goal().isLeftOpenBy(report)
                            ? ""
                            : "WRONG ")
                        + report.cause()
                        + (report.culprit().isEmpty() ? "" : ": " + report.culprit()))
            .distinct()
            // A culprit's name must not end the table's entry or control the terminal.
            .map(text -> text.replaceAll("[|\\p{Cntrl}]", "?"))
            .collect(Collectors.joining("; "));
  }

  private static @Nullable Double unlessZero(double value) {
    return value == 0 ? null : value;
  }

  private static String ratio(Measure measure, Comparison comparison, String unit) {
    return measure.values(comparison).stream().map(r -> digits(r) + unit).findAny().orElse("");
  }

  private static String withRange(Row row, Function<Figures, @Nullable Number> figure) {
    return row.median(figure)
        .map(m -> digits(m) + range(row.values(figure), Table::digits))
        .orElse("");
  }

  /** Is empty only if no run had any, so that a median of zero cannot hide a bad run. */
  private static String count(Row row, Function<Figures, @Nullable Number> figure) {
    List<Double> values = row.values(figure);
    return values.stream().allMatch(value -> value == 0)
        ? ""
        : whole(row.median(figure).orElseThrow()) + range(values, Table::whole);
  }

  private static String range(List<Double> sorted, Function<Double, String> format) {
    String low = format.apply(sorted.get(0));
    String high = format.apply(sorted.get(sorted.size() - 1));
    return low.equals(high) ? "" : " (" + low + " to " + high + ")";
  }

  private static String percent(double share) {
    return String.format(Locale.ROOT, share < 0.2 ? "%.1f %%" : "%.0f %%", share * 100);
  }

  private static String whole(double value) {
    return String.format(Locale.ROOT, "%,.0f", value);
  }

  /** Three significant digits: runs differ by more than that. */
  static String digits(double value) {
    BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3));
    return value >= 100
        ? whole(rounded.doubleValue())
        : rounded.stripTrailingZeros().toPlainString();
  }
}
