package dev.allocpacer.rate;

import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.steering.CollectorRequest;

/**
 * How much heavy allocators may still take before the collector next frees memory. Collectors
 * differ in which space runs out, so each family measures it in its own way.
 */
abstract sealed class Room permits HeapRoom, OldGenerationRoom {
  private static final double LINGER_SECONDS = 3;
  private static final double LINGER_CYCLES = 4;

  /** What may be allocated before the collector fails. */
  double freeBytes;

  /** What could surely be allocated with no harm done; it does not count a reserve twice. */
  double surelyFreeBytes;

  /** The part of that which is kept from heavy allocators. */
  double headroomBytes;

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

  /** Whether the last cycle freed none of the space that heavy allocators would wait for. */
  boolean freedTooLittle;

  /** Why trouble is to be expected; {@link Reason#NONE} if it is not. */
  Reason forecast = Reason.NONE;

  /** How long light work would usually be held up if the room ran out. */
  double stallSeconds;

  /** What to ask of the collector, if pacing is on. */
  CollectorRequest request = CollectorRequest.NONE;

  /** Tells whether a wider margin is the answer to trouble that occurs despite pacing. */
  abstract boolean cautionHelps();

  /** Measures the room, with the safety margin multiplied by {@code caution}. */
  abstract void measure(HeapReading heap, Demand demand, double caution);

  /** Tells whether so little is left that a delay now is probably the collector's doing. */
  boolean isExhausted() {
    return surelyFreeBytes < headroomBytes / 2;
  }

  /** Tells whether threads can stall without the collector reporting trouble. */
  abstract boolean stallsUnreported();

  /** Returns how long a sign of trouble goes on counting, so that decisions do not flap. */
  final double lingerSeconds() {
    return Math.max(LINGER_SECONDS, LINGER_CYCLES * cycleSeconds);
  }

  final double spareBytes() {
    return freeBytes - headroomBytes;
  }

  static double runway(double bytes, double bytesPerSecond) {
    return bytesPerSecond >= 1 ? Math.max(0, bytes) / bytesPerSecond : Double.POSITIVE_INFINITY;
  }
}
