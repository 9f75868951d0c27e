package dev.allocpacer.it.phases;

import dev.allocpacer.it.harness.GcLog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The pauses of a GC log, by name and without qualifiers such as a cause. */
final class LoggedPhases {
  private static final Pattern TIMED =
      Pattern.compile(
          "GC\\((\\d+)\\) ([YyO]: )?(Pause [A-Za-z -]+?)"
              + "((?: \\(.*\\))?)(?: \\d+[KMG]->\\S+)? [\\d.,]+ms");

  private final Map<String, List<Occurrence>> byName = new TreeMap<>();

  /**
   * One line of the log.
   *
   * @param repeat the phase has already occurred in this cycle
   */
  record Occurrence(long endEpochMillis, boolean repeat) {}

  LoggedPhases(GcLog log) {
    Map<String, String> previousPauseOfCycle = new HashMap<>();
    for (GcLog.Line line : log.lines()) {
      Matcher timed = TIMED.matcher(line.message());
      if (timed.matches()) {
        // ZGC makes a pause of its own of the Mark Start that begins a major collection.
        String name = timed.group(3) + (timed.group(4).equals(" (Major)") ? " (Major)" : "");
        boolean repeat =
            name.equals(previousPauseOfCycle.put(timed.group(1) + timed.group(2), name));
        byName
            .computeIfAbsent(name, unused -> new ArrayList<>())
            .add(new Occurrence(line.epochMillis(), repeat));
      }
    }
  }

  List<String> pauseNames() {
    return List.copyOf(byName.keySet());
  }

  /** Counts the cycles in which a pause occurred, from a moment on. */
  long cyclesWith(String name, long fromEpochMillis) {
    return byName.getOrDefault(name, List.of()).stream()
        .filter(each -> !each.repeat() && each.endEpochMillis() >= fromEpochMillis)
        .count();
  }
}
