package dev.allocpacer.gc.events;

import java.util.Set;

/**
 * What a bean says about one pause or cycle that has ended.
 *
 * @param action empty, like the cause, when the notification itself was missed
 * @param heapUnchanged every pool holds as much as it did before
 */
record Notice(String bean, String action, String cause, long nanos, boolean heapUnchanged) {
  private static final Set<String> UNRELATED_CAUSES =
      Set.of(
          "System.gc()",
          "Diagnostic Command",
          "Heap Dump Initiated GC",
          "Heap Inspection Initiated GC",
          "JvmtiEnv ForceGarbageCollection",
          "G1 Periodic Collection",
          "Metadata GC Threshold",
          "Metadata GC Clear Soft References",
          "CodeCache GC Threshold",
          "CodeCache GC Aggressive");

  /**
   * False if somebody asked for the collection, or if a timer or memory outside the heap set it
   * off.
   */
  boolean causedByHeap() {
    return !UNRELATED_CAUSES.contains(cause) && !cause.startsWith("WhiteBox");
  }
}
