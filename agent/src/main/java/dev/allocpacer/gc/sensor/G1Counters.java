package dev.allocpacer.gc.sensor;

import dev.allocpacer.gc.HeapReading;

/** What G1 tells of its pauses. Only the two methods that say so allocate. */
public interface G1Counters {
  /** G1 counts its pauses in three kinds. */
  public enum Pause {
    /** Mixed collections and those that start a marking included. */
    YOUNG,
    FULL,
    /** Remark and cleanup, which nothing tells apart. */
    MARKING
  }

  /** False on Java 17 with {@code -XX:-UsePerfData}, where their count stays 0. */
  boolean countsMarkingPauses();

  long count(Pause kind);

  long totalMillis(Pause kind);

  /** Returns when the last such pause ended, in any unit; 0 for all kinds if that is not told. */
  long lastEnd(Pause kind);

  /** Tells whether the last collection's cause asks for a marking however empty the heap is. */
  boolean lastCauseAsksForMarking();

  boolean lastCauseIsHumongous();

  /** Fills in the maximum and the use of the whole heap, and returns the committed bytes. */
  long readHeap(HeapReading into);

  /**
   * Returns the old pool's collection usage. A mixed collection changes it. From Java 21 so do the
   * marking's pauses and any young collection that has old regions to choose from. Allocates.
   */
  long oldBytesWhenLastCollected();

  /** Returns the old generation's use as the last young or full collection left it. Allocates. */
  long oldBytesAfterLast(Pause kind);
}
