package dev.allocpacer.pacing.queue;

/** How the heavy tasks stand after a tick. The controller has one instance filled in each time. */
public final class Standing {
  private boolean lacksRoom;
  private boolean nearlyCrowded;
  private double roomBytes;
  private double heldBytes;
  private double restBytes;
  private double unheldBytes;
  private double deadBytes;
  private boolean needsCollection;
  private boolean needsOldCollection;

  void set(Queue queue, Ledger ledger, boolean mayLackRoom, boolean holdsSuspect) {
    lacksRoom = queue.holds() || holdsSuspect;
    nearlyCrowded = mayLackRoom;
    roomBytes = queue.roomBytes();
    heldBytes = queue.totals().heldBytes();
    restBytes = ledger.restBytes() + queue.totals().loopSurvivedBytes();
    unheldBytes = ledger.unheldBytes() + queue.totals().loopSurvivedBytes();
    deadBytes = ledger.deadBytes();
  }

  void setNeeds(boolean collection, boolean oldCollection) {
    needsCollection = collection;
    needsOldCollection = oldCollection;
  }

  /** Tells whether any task is held for lack of room. */
  public boolean lacksRoom() {
    return lacksRoom;
  }

  /** Tells whether one may soon have to be. */
  public boolean isNearlyCrowded() {
    return nearlyCrowded;
  }

  public double roomBytes() {
    return roomBytes;
  }

  public double heldBytes() {
    return heldBytes;
  }

  /** Returns the live data that belongs to no heavy task, or to a loop. */
  public double restBytes() {
    return restBytes;
  }

  /** Returns that and what ended tasks had left, as of the last collection. */
  public double unheldBytes() {
    return unheldBytes;
  }

  /** Returns what ended tasks may have left in the heap. */
  public double deadBytes() {
    return deadBytes;
  }

  /** Tells whether tasks wait on an estimate that any collection would check. */
  public boolean needsCollection() {
    return needsCollection;
  }

  /** Tells whether they wait on one that only a collection of the old generation would. */
  public boolean needsOldCollection() {
    return needsOldCollection;
  }
}
