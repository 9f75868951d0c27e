package dev.allocpacer.agent;

import dev.allocpacer.gc.FreeMemory;
import java.time.Duration;

/** The {@link Adviser}'s view of {@link FreeMemory}. */
final class FreeHeap {
  private FreeHeap() {}

  static boolean awaitRoom(Duration patience) {
    return FreeMemory.ofThisJvm().awaitRoom(patience);
  }

  static void pause(long nanos) {
    FreeMemory.pause(nanos);
  }
}
