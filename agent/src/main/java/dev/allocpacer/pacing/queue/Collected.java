package dev.allocpacer.pacing.queue;

/** What a collection has looked at, and so what the ledger can learn from it. */
public enum Collected {
  /** The young generation alone. */
  YOUNG,
  /** That and some of the old one, as in G1's mixed collections. */
  PART,
  /** The old generation: a full pause, or G1's marking with its mixed collections. */
  OLD,
  /** The whole heap in one concurrent cycle. */
  CYCLE;

  public boolean freesOldGarbage() {
    return this == OLD || this == CYCLE;
  }

  boolean showsSurvival() {
    return this == YOUNG || this == CYCLE;
  }
}
