package dev.allocpacer.it.soak;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Decides whether a soak's checkpoints are flat. The first half is for bounded stores to fill. */
final class Verdict {
  private static final long HEAP_BYTES = 512 << 10;
  private static final long DIRECT_BYTES = 64 << 10;

  /** The JDK spins classes for method handles as they get hot. */
  private static final long CLASSES = 100;

  /** Carrier threads and the JVM's compilers come and go. */
  private static final long THREADS = 4;

  private static final long FILES = 4;

  private Verdict() {}

  /** Returns what is wrong, if anything. */
  static List<String> faults(List<Checkpoint> checkpoints) {
    List<String> faults = new ArrayList<>();
    checkFlat(faults, checkpoints, "bytes of reachable heap", Checkpoint::heapBytes, HEAP_BYTES);
    checkFlat(faults, checkpoints, "bytes of direct memory", Checkpoint::directBytes, DIRECT_BYTES);
    checkFlat(faults, checkpoints, "classes", Checkpoint::classes, CLASSES);
    checkFlat(faults, checkpoints, "threads", Checkpoint::threads, THREADS);
    checkFlat(faults, checkpoints, "open files", Checkpoint::openFiles, FILES);
    long alive = checkpoints.get(checkpoints.size() - 1).loadersAlive();
    if (alive > 0) {
      faults.add(alive + " class loaders were not unloaded");
    }
    return faults;
  }

  /** Returns the share of a run in which, going by its report, the agent had stood down. */
  static double stoodDownShare(JsonNode report) {
    double endMillis = report.get("atMillis").asDouble();
    double millis = 0;
    JsonNode episodes = report.get("episodes");
    for (int i = 0; i < episodes.size(); i++) {
      if (episodes.get(i).get("state").asText().equals("stood-down")) {
        double untilMillis = episodes.path(i + 1).path("atMillis").asDouble(endMillis);
        millis += untilMillis - episodes.get(i).get("atMillis").asDouble();
      }
    }
    return millis / endMillis;
  }

  private static void checkFlat(
      List<String> faults,
      List<Checkpoint> all,
      String what,
      ToLongFunction<Checkpoint> figure,
      long tolerance) {
    long firstHalf = all.stream().limit((all.size() + 1) / 2).mapToLong(figure).max().orElseThrow();
    long growth = figure.applyAsLong(all.get(all.size() - 1)) - firstHalf;
    if (growth > tolerance) {
      faults.add("the second half added " + growth + " " + what);
    }
  }
}
