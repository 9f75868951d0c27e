package dev.allocpacer.it.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The runs of one variant in one cell. There is at least one. */
record Row(List<Run> runs) {
  /**
   * Groups runs by cell. A row keeps only the runs of the build that ran in it last, so that a
   * median never mixes two versions of the agent.
   */
  static List<List<Row>> byCell(List<Run> all) {
    Map<String, Map<String, List<Run>>> cells = new LinkedHashMap<>();
    for (Run run : all) {
      Map<String, List<Run>> cell = cells.computeIfAbsent(run.cell(), key -> new LinkedHashMap<>());
      List<Run> row = cell.computeIfAbsent(run.variant(), key -> new ArrayList<>());
      row.removeIf(earlier -> !earlier.build().equals(run.build()));
      row.add(run);
    }
    return cells.values().stream()
        .map(cell -> cell.values().stream().map(Row::new).toList())
        .toList();
  }

  Run latest() {
    return runs.get(runs.size() - 1);
  }

  Variant variant() {
    return new Variant(latest().variant());
  }

  long failed() {
    return runs.size() - figures().count();
  }

  boolean hasErrors() {
    return figures().anyMatch(figures -> figures.errors() > 0);
  }

  /** Returns what the program computed in each run, if it is one that has a result. */
  List<Long> results() {
    return figures().map(Figures::result).filter(Objects::nonNull).toList();
  }

  List<Figures.Report> reports() {
    return figures().map(Figures::report).filter(Objects::nonNull).toList();
  }

  /** Returns one figure of each run that has it, in ascending order. */
  List<Double> values(Function<Figures, @Nullable Number> figure) {
    return figures()
        .map(figure)
        .filter(Objects::nonNull)
        .map(Number::doubleValue)
        .sorted()
        .toList();
  }

  Optional<Double> median(Function<Figures, @Nullable Number> figure) {
    List<Double> values = values(figure);
    int size = values.size();
    return size == 0
        ? Optional.empty()
        : Optional.of((values.get((size - 1) / 2) + values.get(size / 2)) / 2);
  }

  /** Divides this row's median by another's, unless that is zero. */
  Optional<Double> ratioTo(Row other, Function<Figures, @Nullable Number> figure) {
    return other
        .median(figure)
        .filter(divisor -> divisor > 0)
        .flatMap(divisor -> median(figure).map(dividend -> dividend / divisor));
  }

  private Stream<Figures> figures() {
    return runs.stream().map(Run::figures).filter(Objects::nonNull);
  }
}
