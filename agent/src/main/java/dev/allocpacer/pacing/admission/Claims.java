package dev.allocpacer.pacing.admission;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The heavy tasks in flight, the oldest first. */
final class Claims {
  /** A task that finds no place here goes unanswered, and so waits if room is short. */
  static final int CAPACITY = 512;

  private final Claim[] claims = new Claim[CAPACITY];
  private int count;

  Claims() {
    Arrays.setAll(claims, index -> new Claim());
  }

  int count() {
    return count;
  }

  Claim get(int index) {
    return claims[index];
  }

  /** Returns null if there is no place for another. */
  @Nullable Claim add() {
    return count == CAPACITY ? null : claims[count++];
  }

  void remove(int index) {
    Claim removed = claims[index];
    removed.clear();
    System.arraycopy(claims, index + 1, claims, index, --count - index);
    claims[count] = removed;
  }

  double heldBytes(KindSizes sizes, double roomBytes) {
    double bytes = 0;
    for (int i = 0; i < count; i++) {
      bytes += claims[i].trust(sizes, roomBytes) * claims[i].heldBytes();
    }
    return bytes;
  }

  /**
   * Returns what is held by tasks that collections have shown to keep most of a good many bytes.
   */
  double provenBytes(double manyBytes) {
    double bytes = 0;
    for (int i = 0; i < count; i++) {
      Claim claim = claims[i];
      bytes +=
          claim.survivedShare() > 0.5 && claim.survivedBytes() > manyBytes ? claim.heldBytes() : 0;
    }
    return bytes;
  }

  /** Returns what all tasks hold at their peaks, or infinity if that is a guess for any of them. */
  double knownNeedBytes(KindSizes sizes) {
    double bytes = 0;
    for (int i = 0; i < count; i++) {
      Claim claim = claims[i];
      bytes += claim.heldBytes() + claim.growthBytes();
      if (sizes.peakBytes(claim.kind()) == 0 && !claim.streams()) {
        return Double.POSITIVE_INFINITY;
      }
    }
    return bytes;
  }
}
