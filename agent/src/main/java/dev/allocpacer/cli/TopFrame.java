package dev.allocpacer.cli;

import dev.allocpacer.diagnosis.Symptoms;
import dev.allocpacer.log.Text;
import dev.allocpacer.report.Findings;
import dev.allocpacer.report.LogLines;
import dev.allocpacer.report.Units;
import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.LightDelay;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.Status;
import dev.allocpacer.snapshot.Trouble;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One screen of {@code top}, as plain lines. */
final class TopFrame {
  private static final int BAR_CELLS = 20;

  /** Older than any answer from a JVM that is keeping up. */
  private static final long STALE_MILLIS = 3000;

  private TopFrame() {}

  /** Leaves out the lightest allocators if there would be more than {@code maxLines} lines. */
  static List<String> render(Snapshot now, long ageMillis, int maxLines) {
    Status status = now.status();
    boolean observing = now.mode().equals("observe");
    List<String> lines = new ArrayList<>();
    lines.add(
        "JVM %d  %s  Java %s  up %s  %s"
            .formatted(
                now.jvm().pid(),
                now.collector(),
                now.jvm().javaVersion(),
                Units.millis(now.atMillis()),
                now.jvm().application()));
    lines.add(
        "Mode     %s, policy %s%s"
            .formatted(
                now.mode(),
                now.policy(),
                ageMillis > STALE_MILLIS ? "  (as of " + Units.millis(ageMillis) + " ago)" : ""));
    lines.add(
        "State    " + status.state() + (status.reason().isEmpty() ? "" : ": " + status.reason()));
    lines.addAll(diagnosis(now));
    lines.add(heap(now));
    lines.add(rates(now));
    lines.add("GC       phase " + status.phase() + troubles(now.trouble()));
    lines.add(
        observing
            ? "Waits    would have waited " + Units.millis(now.pacing().wouldWaitMillis())
            : "Waits    %s, %s in all"
                .formatted(
                    Units.count(now.pacing().waits()), Units.millis(now.pacing().waitedMillis())));
    if (now.directMemory().usedBytes() > now.directMemory().maxBytes() / 100) {
      lines.add(
          "Direct   %s of %s"
              .formatted(
                  Units.bytes(now.directMemory().usedBytes()),
                  Units.bytes(now.directMemory().maxBytes())));
    }
    lines.add("");
    lines.addAll(routes(now, (maxLines - lines.size()) / 2));
    lines.addAll(allocators(now.allocators(), observing, maxLines - lines.size()));
    return lines.stream().map(Text::printable).toList();
  }

  private static List<String> diagnosis(Snapshot now) {
    List<String> lines = new ArrayList<>();
    Diagnosis found = now.diagnosis();
    if (!found.cause().equals(Diagnosis.NONE)) {
      Long heapBytes = found.suggestedMaxHeapBytes();
      lines.add(
          "Cause    "
              + found.cause()
              + (found.culprit() == null ? "" : ": " + found.culprit())
              + (heapBytes == null ? "" : "; needs -Xmx" + (heapBytes >> 20) + "m"));
    }
    if (found.site() != null) {
      lines.add("Site     " + found.site());
    }
    if (now.leak().growing()) {
      lines.add("Leak     " + LogLines.growth(now));
    }
    if (new Symptoms(now).nativeMemoryGrew()) {
      lines.add("Native   " + LogLines.resident(now.jvm()));
    }
    long errors = new Symptoms(now).heapErrors();
    long directErrors = now.directMemory().outOfMemoryErrors();
    if (errors + directErrors > 0) {
      lines.add(
          "Errors   OutOfMemoryError: %s of the heap, %s of direct memory"
              .formatted(Units.count(errors), Units.count(directErrors)));
    }
    new Findings(now).memoryLimitWarning().ifPresent(warning -> lines.add("Warning  " + warning));
    LightDelay delay = now.lightDelay();
    if (delay.paced().count() + delay.unpaced().count() > 0) {
      lines.add(
          "Light    p99 delay %s paced, %s unpaced"
              .formatted(p99(delay.paced()), p99(delay.unpaced())));
    }
    return lines;
  }

  private static String p99(LightDelay.Delays delays) {
    return delays.count() == 0 ? "-" : Units.millis(delays.p99Millis());
  }

  /** Returns the table and an empty line, or nothing if there is no route or no room. */
  private static List<String> routes(Snapshot now, int maxLines) {
    if (now.routes().isEmpty() || maxLines < 3) {
      return List.of();
    }
    Columns table =
        new Columns(
            "rrrrrrrr",
            "TASKS",
            "ALLOCATED",
            "LARGEST",
            "HOLDS",
            "LEFT",
            "WAITED",
            "SHED",
            "ABORTED",
            "ROUTE");
    now.routesCulpritFirst().stream()
        .limit(maxLines - 2L)
        .forEach(
            route ->
                table.add(
                    Units.count(route.tasks()),
                    Units.bytes(route.allocatedBytes()),
                    Units.bytes(route.largestTaskBytes()),
                    Units.bytesIfKnown(route.heldBytes()),
                    Units.bytesIfKnown(route.leftBehindBytes()),
                    Units.millis(route.waitedMillis()),
                    Units.count(route.shed()),
                    Units.count(route.aborted()),
                    route.name()));
    List<String> lines = new ArrayList<>(table.lines());
    lines.add("");
    return lines;
  }

  private static String heap(Snapshot now) {
    Status status = now.status();
    long max = Math.max(1, now.jvm().maxHeapBytes());
    int filled = (int) Math.max(0, Math.min(BAR_CELLS, BAR_CELLS * status.usedBytes() / max));
    Double runway = status.runwayMillis();
    return "Heap     [%s%s] %s of %s, runway %s"
        .formatted(
            "#".repeat(filled),
            ".".repeat(BAR_CELLS - filled),
            Units.bytes(status.usedBytes()),
            Units.bytes(max),
            runway == null ? "unlimited" : Units.millis(runway));
  }

  private static String rates(Snapshot now) {
    Status status = now.status();
    Double allowed = status.allowedBytesPerSecond();
    String bound =
        now.policy().equals("shenandoah")
            ? String.format(
                Locale.ROOT,
                "tax %.2fx, budget %s",
                status.tax(),
                Units.bytes(status.budgetBytes()))
            : "allowed " + (allowed == null ? "unlimited" : Units.rate(allowed));
    return "Rate     allocating %s, %s, pressure %s"
        .formatted(
            Units.rate(status.allocatedBytesPerSecond()), bound, Units.percent(status.pressure()));
  }

  private static String troubles(Trouble trouble) {
    StringJoiner told = new StringJoiner(", ", "; ", "").setEmptyValue("");
    count(told, "stalls", trouble.stalls());
    count(told, "stalled cycles", trouble.stalledCycles());
    count(told, "degenerated", trouble.degenerated());
    count(told, "full", trouble.full());
    count(told, "evacuation failures", trouble.evacuationFailures());
    return told.toString();
  }

  private static void count(StringJoiner told, String what, @Nullable Long count) {
    if (count != null) {
      told.add(what + " " + Units.count(count));
    }
  }

  private static List<String> allocators(List<Allocator> all, boolean observing, int maxLines) {
    if (all.isEmpty()) {
      return List.of("No allocator has been seen yet.");
    }
    boolean unreachable = all.stream().anyMatch(Allocator::outOfReach);
    Columns table =
        new Columns(
            "rrrrl",
            "RATE",
            "ALLOCATED",
            "WAITS",
            observing ? "WOULD WAIT" : "WAITED",
            "KIND",
            "NAME");
    all.stream()
        .sorted(
            Comparator.comparingDouble(Allocator::bytesPerSecond)
                .thenComparingDouble(Allocator::waitedMillis)
                .thenComparingLong(Allocator::allocatedBytes)
                .reversed())
        .limit(Math.max(1, maxLines - (unreachable ? 3 : 1)))
        .forEach(
            allocator ->
                table.add(
                    Units.rate(allocator.bytesPerSecond()),
                    Units.bytes(allocator.allocatedBytes()),
                    Units.count(allocator.waits()),
                    Units.millis(
                        observing ? allocator.wouldWaitMillis() : allocator.waitedMillis()),
                    allocator.kind() + (allocator.outOfReach() ? ", out of reach" : ""),
                    allocator.name()));
    List<String> lines = new ArrayList<>(table.lines());
    if (unreachable) {
      lines.add(
          "Out of reach: it allocates in code without hooks, such as a loop that was running");
      lines.add("before the attach. To pace it, restart that work or start with -javaagent.");
    }
    return lines;
  }
}
