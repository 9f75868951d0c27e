package dev.allocpacer.rewrite;

import java.lang.ref.SoftReference;

/**
 * Heap for a retransformation. One that runs out of heap crashes Java 17, whose instrument library
 * then throws an exception that it failed to allocate.
 */
final class Headroom {
  /** Small enough to be an ordinary object to every collector. */
  private static final int PIECE_BYTES = 16 << 10;

  /** Two of the smallest regions: G1 can allocate nothing without a whole free one. */
  private static final int PIECES = 128;

  private Headroom() {}

  /**
   * Shows that the heap has room. While the result is reachable, the JVM gives that room back
   * before it fails an allocation.
   *
   * @throws OutOfMemoryError if there is none
   */
  static Object reserve() {
    return new SoftReference<>(new byte[PIECES][PIECE_BYTES]);
  }
}
