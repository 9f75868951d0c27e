package dev.allocpacer.gc.sensor;

/**
 * Follows G1 round its cycle by the order of its pauses. Remark and cleanup come in pairs that only
 * a full collection breaks. One young collection then prepares the mixed ones, and the first that
 * takes no old region ends them.
 */
final class G1Stage {
  private enum Stage {
    YOUNG_ONLY,
    MARKING,
    REMARKED,
    CLEANED_UP,
    MIXED
  }

  /** G1 takes enough old regions in each mixed collection to be done after this many. */
  private final long maxMixedCollections;

  private Stage stage;
  private long mixedCollections;
  private long cycles;

  /** A marking begins with a young collection, so a remark cannot come before one. */
  private boolean youngSinceOtherPause = true;

  /** G1 remembers a request that it cannot serve yet until its mixed collections are over. */
  private boolean markingRequested;

  G1Stage(boolean remarked, long maxMixedCollections) {
    stage = remarked ? Stage.REMARKED : Stage.YOUNG_ONLY;
    this.maxMixedCollections = maxMixedCollections;
  }

  /** Returns true if the pause was a remark. */
  boolean markingPause() {
    boolean remark = stage != Stage.REMARKED && youngSinceOtherPause;
    if (stage == Stage.REMARKED) {
      stage = Stage.CLEANED_UP;
      cycles++;
    } else if (remark) {
      stage = Stage.REMARKED;
      markingRequested = false;
    }
    // Otherwise it is the empty pause of a marking that a full collection cut short, or the real
    // cleanup after a remark that was mistaken for one.
    youngSinceOtherPause = false;
    return remark;
  }

  /**
   * Returns true if the collection was a mixed one.
   *
   * @param hadOldRegions it had old regions to choose from
   * @param oldShrank the old generation is smaller after it
   * @param requested its cause asks for a marking
   * @param markingDue the old generation was full enough for G1 to start one by itself
   */
  boolean youngCollection(
      boolean hadOldRegions, boolean oldShrank, boolean requested, boolean markingDue) {
    youngSinceOtherPause = true;
    markingRequested |= requested && !marking();
    if (stage == Stage.CLEANED_UP) {
      stage = Stage.MIXED;
      mixedCollections = 0;
      return false;
    }
    if (stage == Stage.REMARKED) {
      // Regions that failed evacuation can be chosen during a marking too, but free little.
      if (!hadOldRegions || !oldShrank) {
        return false;
      }
      // The last pause was a cleanup after all.
      cycles++;
      stage = Stage.MIXED;
      mixedCollections = 0;
    }
    if (stage == Stage.MIXED && hadOldRegions && mixedCollections < maxMixedCollections) {
      mixedCollections++;
      return true;
    }
    stage = marking() || markingRequested || markingDue ? Stage.MARKING : Stage.YOUNG_ONLY;
    markingRequested = false;
    return false;
  }

  void fullCollection() {
    stage = Stage.YOUNG_ONLY;
    youngSinceOtherPause = false;
    markingRequested = false;
  }

  /** Takes back a guess that a marking has started. */
  void notMarkingAfterAll() {
    stage = Stage.YOUNG_ONLY;
  }

  boolean marking() {
    return stage == Stage.MARKING || stage == Stage.REMARKED;
  }

  boolean remarked() {
    return stage == Stage.REMARKED;
  }

  /** True from a cleanup until a collection shows that no mixed one is left. */
  boolean mixedPending() {
    return stage == Stage.CLEANED_UP || stage == Stage.MIXED;
  }

  /** Returns the markings that have reached their cleanup. */
  long cycles() {
    return cycles;
  }
}
