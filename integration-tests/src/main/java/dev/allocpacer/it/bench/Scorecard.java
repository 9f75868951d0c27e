package dev.allocpacer.it.bench;

import dev.allocpacer.it.harness.Gc;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * The cells in which the agent must meet a {@link Goal}. Each group's are in a resource of its
 * name, whose lines have these columns: the workload; its JVMs, with a star on those of the quick
 * form; the goal's bounds; the true causes; and the true culprit.
 */
enum Scorecard {
  /** One run of each side, and about five minutes for each group. */
  QUICK(1),
  FULL(3);

  private static final String LENGTH = "-Dseconds=";
  private static final int OVERLOAD_SECONDS = 20;

  private record Line(Workload workload, List<String> jvms, Goal goal) {
    static Line parse(Group group, String text) {
      List<String> columns =
          Stream.of((text + "||||").split("\\|", -1)).map(String::strip).toList();
      Workload workload = Workload.parse(columns.get(0));
      if (group == Group.OVERLOAD && workload.last(LENGTH).isEmpty()) {
        workload = workload.with(List.of(LENGTH + OVERLOAD_SECONDS));
      }
      List<String> causes = group == Group.HEALTHY ? List.of("none") : words(columns.get(3));
      Goal goal = Goal.parse(group, words(columns.get(2)), causes, columns.get(4));
      return new Line(workload, words(columns.get(1)), goal);
    }

    boolean hasCollector(Gc gc) {
      return jvms.stream().anyMatch(jvm -> jvm.replace("*", "").endsWith(":" + gc.label()));
    }

    /** Counts the settings that only one of the two workloads has, apart from their lengths. */
    long distanceTo(Workload other) {
      return Stream.concat(workload.flags().stream(), other.flags().stream())
          .filter(flag -> !flag.startsWith(LENGTH))
          .filter(flag -> workload.flags().contains(flag) != other.flags().contains(flag))
          .count();
    }

    private static List<String> words(String column) {
      return column.isEmpty() ? List.of() : List.of(column.split(" +"));
    }
  }

  private final int runs;

  Scorecard(int runs) {
    this.runs = runs;
  }

  int runs() {
    return runs;
  }

  /** Returns a group's workloads, each with its JVMs as {@link Platform#parse} reads them. */
  Map<Workload, List<String>> workloads(Group group) {
    Map<Workload, List<String>> workloads = new LinkedHashMap<>();
    for (Line line : lines(group)) {
      for (String jvm : line.jvms) {
        if (this == FULL || jvm.endsWith("*")) {
          workloads
              .computeIfAbsent(line.workload, key -> new ArrayList<>())
              .add(jvm.replace("*", ""));
        }
      }
    }
    return workloads;
  }

  /**
   * Returns the goal of a workload on a collector. On a collector that the scorecard does not list
   * for it, it has no bounds but those on errors. A workload with other settings than the
   * scorecard's has only the rule of the group that has the most similar workload.
   */
  static Goal goal(Workload workload, Gc gc) {
    List<Line> ofProgram =
        Stream.of(Group.values())
            .flatMap(group -> lines(group).stream())
            .filter(line -> line.workload.program().equals(workload.program()))
            .toList();
    List<Line> same = ofProgram.stream().filter(line -> line.workload.equals(workload)).toList();
    if (same.isEmpty()) {
      return Goal.of(
          ofProgram.stream()
              .min(Comparator.comparing(line -> line.distanceTo(workload)))
              .map(line -> line.goal.group())
              .orElse(Group.OVERLOAD));
    }
    return same.stream()
        .filter(line -> line.hasCollector(gc))
        .map(Line::goal)
        .findFirst()
        .orElse(same.get(0).goal.withoutBounds());
  }

  private static List<Line> lines(Group group) {
    try (InputStream file =
        Objects.requireNonNull(Scorecard.class.getResourceAsStream(group.label() + ".txt"))) {
      return new String(file.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(text -> !text.isBlank() && !text.startsWith("#"))
          .map(text -> Line.parse(group, text))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
