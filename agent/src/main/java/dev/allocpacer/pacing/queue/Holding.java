package dev.allocpacer.pacing.queue;

/** What one task has allocated, and how much of that it is estimated to keep alive. */
final class Holding {
  private double allocatedBytes;

  /** Its count at the last reading, which on a virtual thread is the sites' estimate. */
  private long countedBytes;

  /** The same at the controller's latest tick, and at the one before. */
  private double bytesAtTick;

  private double bytesAtEarlierTick;

  /** What it had allocated when the collection that is under way began. */
  private double bytesAtCollection;

  /** The bytes that a collection has looked at, and what survived of them. */
  private double judgedBytes;

  private double survivedBytes;

  /** The share of its new bytes that the collection which has just ended found alive, or 0. */
  private double seenSurvival;

  /** Where its latest large array lies among its allocated bytes. The end may be still to come. */
  private double arrayStart;

  private double arrayEnd;

  double allocatedBytes() {
    return allocatedBytes;
  }

  /** Takes its count so far, and the true bytes for each that has been counted since the last. */
  void count(long bytes, double scale) {
    allocatedBytes += scale * Math.max(0, bytes - countedBytes);
    countedBytes = Math.max(countedBytes, bytes);
  }

  /** Returns what it has allocated since the tick before this one. */
  double bytesInTick() {
    return allocatedBytes - bytesAtEarlierTick;
  }

  void noteTick() {
    bytesAtEarlierTick = bytesAtTick;
    bytesAtTick = allocatedBytes;
  }

  /** Takes a large array that it is about to allocate. */
  void announceArray(double bytes) {
    arrayStart = allocatedBytes;
    arrayEnd = allocatedBytes + bytes;
  }

  /** Takes word that the announced array has been allocated, or never will be. */
  void closeArray() {
    arrayEnd = Math.min(arrayEnd, allocatedBytes);
  }

  /** Returns what is still to come of the announced array. */
  double pendingBytes() {
    return Math.max(0, arrayEnd - allocatedBytes);
  }

  boolean hadArray() {
    return arrayEnd > 0;
  }

  double survivedBytes() {
    return survivedBytes;
  }

  /** Returns the bytes that no collection has looked at. */
  double unjudgedBytes() {
    return allocatedBytes - judgedBytes;
  }

  /** Takes the share of its new bytes that it keeps. The latest large array counts in full. */
  double heldBytes(double survival) {
    double arrayBytes = newArrayBytes(allocatedBytes);
    return survivedBytes + arrayBytes + survival * (unjudgedBytes() - arrayBytes);
  }

  /** Notes that a collection began when it had allocated all but this much. */
  void collectionBegan(double laterBytes) {
    bytesAtCollection = allocatedBytes - Math.min(laterBytes, bytesInTick());
  }

  /** Returns what the collection under way finds alive for sure, as far as is known. */
  double keptBytes() {
    return survivedBytes + newArrayBytes(bytesAtCollection);
  }

  /** Returns the other bytes that this collection is the first to look at. */
  double freshBytes() {
    return Math.max(0, bytesAtCollection - judgedBytes) - newArrayBytes(bytesAtCollection);
  }

  double seenSurvival() {
    return seenSurvival;
  }

  void setSeenSurvival(double share) {
    seenSurvival = share;
  }

  /** Takes its kind's survival, and returns what that collection should have found alive. */
  double expectedBytes(double survival) {
    return keptBytes() + Math.max(seenSurvival, survival) * freshBytes();
  }

  /** Takes what that collection found alive of all the bytes that it looked at. */
  void collected(double aliveBytes) {
    judgedBytes = Math.max(judgedBytes, bytesAtCollection);

    survivedBytes = aliveBytes;
    seenSurvival = 0;
  }

  private double newArrayBytes(double upToBytes) {
    return Math.max(0, Math.min(arrayEnd, upToBytes) - Math.max(arrayStart, judgedBytes));
  }
}
