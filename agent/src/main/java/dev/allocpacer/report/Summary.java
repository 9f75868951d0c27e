package dev.allocpacer.report;

import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.Episode;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.Trouble;
import dev.allocpacer.snapshot.Waits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the pacer did: whether pacing happened, who waited and why. Nothing is escaped. */
final class Summary {
  private static final int NAMED_WAITERS = 3;

  private final Snapshot snapshot;

  Summary(Snapshot snapshot) {
    this.snapshot = snapshot;
  }

  /** Names the JVM. */
  String subject() {
    return Units.format(
        "%s (pid %d), Java %s, %s, %s heap, up %s; mode %s, policy %s",
        snapshot.jvm().application(),
        snapshot.jvm().pid(),
        snapshot.jvm().javaVersion(),
        snapshot.collector(),
        Units.bytes(snapshot.jvm().maxHeapBytes()),
        Units.millis(snapshot.atMillis()),
        snapshot.mode(),
        snapshot.policy());
  }

  /** Whether all the waiting that there is to show is hypothetical. */
  boolean onlyObserved() {
    Waits waits = snapshot.pacing();
    return waits.waits() == 0 && (waits.wouldWaitMillis() > 0 || snapshot.mode().equals("observe"));
  }

  String headline() {
    Waits waits = snapshot.pacing();
    if (waits.waits() > 0) {
      return "Pacing happened: "
          + Units.counted(waits.waits(), "wait")
          + ", "
          + Units.millis(waits.waitedMillis())
          + " in all.";
    }
    if (waits.wouldWaitMillis() > 0) {
      return "Observed only: nobody waited, but pacing would have added "
          + Units.millis(waits.wouldWaitMillis())
          + " of waiting.";
    }
    if (isNow("failed") || isNow("stood-down")) {
      return "No pacing: the agent " + (isNow("failed") ? "failed." : "stood down.");
    }
    return switch (snapshot.mode()) {
      case "observe" -> "Observed only: nobody waited, and nobody would have.";
      case "off" -> "No pacing: the mode is off.";
      default ->
          snapshot.diagnosis().cause().equals(Diagnosis.NONE)
              ? "No pacing: nobody had to wait."
              : "No pacing: nobody was made to wait.";
    };
  }

  /** Returns the labelled lines under the headline. */
  List<Line> lines() {
    List<Line> lines = new ArrayList<>();
    lines.add(new Line(onlyObserved() ? "Who would wait" : "Who waited", who()));
    lines.add(new Line(onlyObserved() ? "Because" : "Waited because", why()));
    if (!onlyObserved() && snapshot.pacing().wouldWaitMillis() > 0) {
      lines.add(
          new Line(
              "While observing",
              "pacing would have added " + Units.millis(snapshot.pacing().wouldWaitMillis())));
    }
    String stoodDown = isNow("stood-down") ? "Stood down" : "Stood down earlier";
    lines.add(new Line(stoodDown, reasonFor("stood-down").orElse("")));
    lines.add(new Line("Failed", reasonFor("failed").orElse("")));
    lines.add(new Line("Collector trouble", trouble()));
    lines.removeIf(line -> line.text().isEmpty());
    return lines;
  }

  /** Returns the allocators that waited, or would have, the longest first. */
  List<Allocator> waiters() {
    return snapshot.allocators().stream()
        .filter(allocator -> millisOf(allocator) > 0)
        .sorted(Comparator.comparingDouble(this::millisOf).reversed())
        .toList();
  }

  double millisOf(Allocator allocator) {
    return onlyObserved() ? allocator.wouldWaitMillis() : allocator.waitedMillis();
  }

  private double millisFor(Waits.Cause cause) {
    return onlyObserved() ? cause.wouldWaitMillis() : cause.waitedMillis();
  }

  private String who() {
    List<Allocator> waiters = waiters();
    double allMillis = waiters.stream().mapToDouble(this::millisOf).sum();
    String named =
        waiters.stream()
            .limit(NAMED_WAITERS)
            .map(
                waiter ->
                    Units.format(
                        "%s (%s, %s)",
                        waiter.name(),
                        Units.millis(millisOf(waiter)),
                        Units.percent(millisOf(waiter) / allMillis)))
            .collect(Collectors.joining(", "));
    int more = waiters.size() - NAMED_WAITERS;
    return more > 0 ? named + " and " + more + " more" : named;
  }

  private String why() {
    return snapshot.pacing().causes().stream()
        .filter(cause -> millisFor(cause) > 0)
        .map(cause -> explain(cause.cause()) + " (" + Units.millis(millisFor(cause)) + ")")
        .collect(Collectors.joining("; "));
  }

  static String explain(String cause) {
    return switch (cause) {
      case "heap" -> "the heap was filling faster than the collector could free it";
      case "gc-overhead" -> "pauses took more time than max-gc-overhead allows";
      case "limit" -> "a configured limit was reached";
      case "turn" -> "older heavy tasks were let finish first";
      case "direct-memory" -> "direct memory was running out";
      default -> cause;
    };
  }

  private boolean isNow(String state) {
    return snapshot.status().state().equals(state);
  }

  /** Returns why the agent was last in a state, if it ever was. */
  Optional<String> reasonFor(String state) {
    if (isNow(state)) {
      return Optional.of(snapshot.status().reason());
    }
    return snapshot.episodes().stream()
        .filter(episode -> episode.state().equals(state))
        .map(Episode::reason)
        .reduce((earlier, later) -> later);
  }

  private String trouble() {
    return troubleCounts().stream()
        .map(count -> Units.counted(count.count(), count.noun()))
        .collect(Collectors.joining(", "));
  }

  /** Returns the counts that this JVM tells. */
  List<Count> troubleCounts() {
    Trouble trouble = snapshot.trouble();
    List<Count> counts = new ArrayList<>();
    addKnown(counts, trouble.stalls(), "allocation stall");
    addKnown(counts, trouble.stalledCycles(), "stalled cycle");
    addKnown(counts, trouble.degenerated(), "degenerated collection");
    addKnown(counts, trouble.full(), "full collection");
    addKnown(counts, trouble.evacuationFailures(), "evacuation failure");
    return counts;
  }

  private static void addKnown(List<Count> counts, @Nullable Long count, String noun) {
    if (count != null) {
      counts.add(new Count(count, noun));
    }
  }

  record Line(String label, String text) {}

  record Count(long count, String noun) {}
}
