package dev.allocpacer.it.bench;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The runs of one variant in one cell. There is at least one. */
record Row(List<Run> runs) {
  /**
   * Groups runs by cell, with the unpaced row first. A row keeps only the runs of the build that
   * ran in it last, so that a median never mixes two versions of the agent.
   */
  static List<List<Row>> byCell(List<Run> all) {
    Map<String, Map<String, List<Run>>> cells = new LinkedHashMap<>();
    for (Run run : all) {
      Map<String, List<Run>> cell = cells.computeIfAbsent(run.cell(), key -> new LinkedHashMap<>());
      cell.computeIfAbsent(Variant.UNPACED, key -> new ArrayList<>());
      List<Run> row = cell.computeIfAbsent(run.variant(), key -> new ArrayList<>());
      row.removeIf(earlier -> !earlier.build().equals(run.build()));
      row.add(run);
    }
    return cells.values().stream()
        .map(cell -> cell.values().stream().filter(row -> !row.isEmpty()).map(Row::new).toList())
        .toList();
  }

  Run first() {
    return runs.get(0);
  }

  boolean isUnpaced() {
    return first().variant().equals(Variant.UNPACED);
  }

  boolean hasAgent() {
    return new Variant(first().variant()).hasAgent();
  }

  long failed() {
    return runs.stream().filter(run -> run.figures() == null).count();
  }

  /** Returns one figure of each run that has it, in ascending order. */
  List<Double> values(Function<Figures, @Nullable Number> figure) {
    return runs.stream()
        .map(Run::figures)
        .filter(Objects::nonNull)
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
}
