package dev.allocpacer.gc;

/**
 * Follows G1 round its cycle. No bean tells when marking starts, so this relies on the order of
 * things: remark and cleanup end the marking, one young collection prepares the mixed ones, and the
 * first plain young collection after those starts marking again if the old generation is full
 * enough.
 */
final class G1Stage {
  private enum Stage {
    YOUNG_ONLY,
    MARKING,
    REMARKED,
    CLEANED_UP,
    MIXED,
    ABORTED
  }

  private Stage stage = Stage.YOUNG_ONLY;

  /** Returns true if the pause was a cleanup, which ends the concurrent cycle. */
  boolean markingPause() {
    if (stage == Stage.ABORTED) {
      // The cycle that a full collection cut short may still take one empty pause.
      return false;
    }
    stage = stage == Stage.REMARKED ? Stage.CLEANED_UP : Stage.REMARKED;
    return stage == Stage.CLEANED_UP;
  }

  void youngCollection(boolean mixed, boolean oldIsFilling) {
    if (mixed || stage == Stage.CLEANED_UP) {
      stage = Stage.MIXED;
    } else if (stage != Stage.REMARKED) {
      stage = oldIsFilling || stage == Stage.MARKING ? Stage.MARKING : Stage.YOUNG_ONLY;
    }
  }

  void fullCollection() {
    stage = Stage.ABORTED;
  }

  boolean marking() {
    return stage == Stage.MARKING || stage == Stage.REMARKED;
  }
}
