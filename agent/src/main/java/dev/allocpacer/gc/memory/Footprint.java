package dev.allocpacer.gc.memory;

import org.jspecify.annotations.Nullable;

/** What the agent needs of a JVM's memory. It loads nothing into one that has less. */
public final class Footprint {
  /** About this many bytes of metaspace go with each byte of the compressed class space. */
  static final int METASPACE_PER_CLASS_SPACE = 8;

  /** The agent keeps up to 4 MB, which must be no more than a tenth of the heap. */
  private static final long MIN_MAX_HEAP_BYTES = 40 << 20;

  /** Twice what the agent takes, because nobody knows what the application has yet to load. */
  private static final long MIN_FREE_METASPACE_BYTES = 24 << 20;

  private Footprint() {}

  /** Returns the heap that must be free. The launcher has the same figure in {@code RoomToLoad}. */
  public static long minFreeHeapBytes(long maxHeapBytes) {
    return (10 << 20) + maxHeapBytes / 512;
  }

  /** Returns why a JVM with these limits is too small, or null if it is not. */
  public static @Nullable String obstacle(long maxHeapBytes, long freeMetaspaceBytes) {
    if (maxHeapBytes < MIN_MAX_HEAP_BYTES) {
      return "a heap of "
          + (maxHeapBytes >> 20)
          + " MB has no room for the agent, which needs one of "
          + (MIN_MAX_HEAP_BYTES >> 20)
          + " MB";
    }
    return freeMetaspaceBytes < MIN_FREE_METASPACE_BYTES
        ? shortage("metaspace", MIN_FREE_METASPACE_BYTES, freeMetaspaceBytes)
        : null;
  }

  public static String shortage(String area, long neededBytes, long freeBytes) {
    return "the "
        + area
        + " has no room for the agent, which needs "
        + (neededBytes >> 20)
        + " MB and found at most "
        + (freeBytes >> 20)
        + " MB free";
  }
}
