package dev.allocpacer.pacing.queue;

/** What a collection has looked at, and so what the ledger can learn from it. */
public enum Collected {
  /** The young generation alone. */
  YOUNG,
  /** That and some of the old one, as in G1's mixed collections. */
  PART,
  /** G1's marking with its mixed collections, which leave some garbage for the next. */
  MARKED,
  /** The whole heap in one pause. */
  FULL,
  /** The whole heap in one concurrent cycle. */
  CYCLE;

  public boolean freesOldGarbage() {
    return this == MARKED || this == FULL || this == CYCLE;
  }
}
