package dev.allocpacer.policy;

import dev.allocpacer.gc.CollectorRequest;
import dev.allocpacer.gc.HeapReading;

/**
 * How much heavy allocators may still take before the collector next frees memory. Collectors
 * differ in which space runs out, so each family measures it in its own way.
 */
abstract sealed class Room permits HeapRoom, OldGenerationRoom {
  /** What may be allocated before the collector fails. */
  double freeBytes;

  /** What could surely be allocated with no harm done; it does not count a reserve twice. */
  double surelyFreeBytes;

  /** The part of that which is kept from heavy allocators. */
  double headroomBytes;

  /** A cycle that frees less than this is not worth the headroom that waiting for it costs. */
  double barrenBytes;

  /** The time over which heavy allocators may use up the rest. */
  double spendSeconds;

  /** The predicted length of a cycle. */
  double cycleSeconds;

  /** The longest that the collector may work without freeing anything. */
  double drySeconds;

  /** Whether waiting can help now. It cannot while the collector itself waits for allocation. */
  boolean waitingHelps;

  /** Whether the collector has been doing nothing for a while. */
  boolean collectorIdles;

  /** Whether old data leaves next to nothing for the young generation, however busy that is. */
  boolean cramped;

  /** The sites are armed this long before the headroom is reached, to learn who is heavy. */
  double armingSeconds = 0.1;

  /** Why trouble is to be expected; {@link Reason#NONE} if it is not. */
  Reason forecast = Reason.NONE;

  /** How long that trouble may hold light work up. */
  double stallSeconds;

  /** Whether it is all but certain, so that there is no need to see it happen first. */
  boolean stallIsSure;

  /** How long light work would usually be held up if the room ran out. */
  double usualStallSeconds;

  /** What to ask of the collector, if pacing is on. */
  CollectorRequest request = CollectorRequest.NONE;

  /** Tells whether a wider margin is the answer to trouble that occurs despite pacing. */
  abstract boolean cautionHelps();

  /** Tells whether one more heavy task at a time would be too many. */
  abstract boolean isTight();

  /** Measures the room, with the safety margin multiplied by {@code caution}. */
  abstract void measure(HeapReading heap, Demand demand, double caution);

  /** Tells whether heavy allocators can have a useful amount. */
  final boolean hasSpare() {
    return !cramped && spareBytes() > headroomBytes / 4;
  }

  /** Tells whether an allocation could fail now. */
  boolean isExhausted() {
    return surelyFreeBytes < headroomBytes / 2;
  }

  final double spareBytes() {
    return freeBytes - headroomBytes;
  }

  static double runway(double bytes, double bytesPerSecond) {
    return bytesPerSecond >= 1 ? Math.max(0, bytes) / bytesPerSecond : Double.POSITIVE_INFINITY;
  }
}
