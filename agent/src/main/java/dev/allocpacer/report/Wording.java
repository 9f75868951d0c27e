package dev.allocpacer.report;

import dev.allocpacer.snapshot.DirectMemory;
import dev.allocpacer.snapshot.Phase;
import dev.allocpacer.snapshot.Rewriting;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.Waits;
import java.math.BigDecimal;
import java.util.StringJoiner;

/** The sentences and labels that the text and HTML reports share. */
final class Wording {
  static final String LONG_WAITS =
      "A wait can exceed the max delay when its thread is descheduled or a pause intervenes.";

  static final String NO_ALLOCATORS = "No allocation has been attributed to a pool or scope.";

  static final String PHASES =
      "(N) is the net time of the work inside a pause, (G) the gross time of its safepoint."
          + " Pacing adds up the waits of all threads between two collections.";

  private Wording() {}

  static String maxDelay(Snapshot snapshot) {
    BigDecimal millis = BigDecimal.valueOf(Units.finite(snapshot.maxDelayMillis()));
    return "Max pacing delay is set for " + millis.stripTrailingZeros().toPlainString() + " ms.";
  }

  /** Returns the wall-clock time at which the JVM had been up for so long. */
  static String clock(Snapshot snapshot, long uptimeMillis) {
    return Units.clock(snapshot.jvm().startEpochMillis() + uptimeMillis);
  }

  /** Returns an empty text where resident memory is not known. */
  static String residentMemory(Snapshot snapshot) {
    Long residentBytes = snapshot.jvm().residentBytes();
    return residentBytes == null
        ? ""
        : Units.format(
            "%s, of which about %s are outside the heap, direct buffers, classes and code.",
            Units.bytes(residentBytes), Units.bytes(snapshot.nativeMemory().usedBytes()));
  }

  static String directMemory(DirectMemory memory) {
    return Units.format(
        "%s in use of %s, %s at the peak; %s requested to free buffers.",
        Units.bytes(memory.usedBytes()),
        Units.bytes(memory.maxBytes()),
        Units.bytes(memory.peakBytes()),
        Units.counted(memory.cleanings(), "collection"));
  }

  static String deferrals(Waits waits) {
    StringJoiner reasons = new StringJoiner(", ", " (", ")").setEmptyValue("");
    waits.deferrals().forEach(each -> reasons.add(each.reason() + " " + Units.count(each.count())));
    return Units.count(waits.deferred()) + reasons;
  }

  static String rewriting(Rewriting rewriting) {
    return Units.format(
        "Classes with hooks: %s. Sites: %s. Methods skipped: %s. Classes that failed: %s.",
        Units.count(rewriting.classes()),
        Units.count(rewriting.sites()),
        Units.count(rewriting.skippedMethods()),
        Units.count(rewriting.failedClasses()));
  }

  /** A pause's net time goes by its plain name in the snapshot, and is marked for the reader. */
  static String label(Phase phase) {
    boolean net =
        phase.depth() == 0 && phase.name().startsWith("Pause ") && !phase.name().endsWith("(G)");
    return net ? phase.name() + " (N)" : phase.name();
  }

  static double meanMillis(Phase phase) {
    return Units.finite(phase.totalMillis() / phase.count());
  }
}
