package dev.allocpacer.rewrite;

import dev.allocpacer.gc.Collector;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;

/**
 * Heap that comes free just after somebody's {@code OutOfMemoryError}, so that work of ours that
 * was overtaken can still finish. A softly held reserve would come free just before, and go to the
 * thread that is filling the heap.
 *
 * <p>The JVM clears this reference in its last attempt to allocate. The reserve outlives that
 * collection, since this reference's queue holds it, and a reference forgets its queue on joining
 * it.
 */
public final class LastReserve extends SoftReference<Object> {
  /** Two of the smallest regions: G1 can allocate nothing without a whole free one. */
  public static final int BYTES = 2 << 20;

  /** Small enough to be an ordinary object to every collector. */
  private static final int SMALL_PIECE_BYTES = 16 << 10;

  /** A full ZGC does not join small gaps. In a small heap it gives such an array its own page. */
  private static final int ZGC_PIECE_BYTES = 1 << 20;

  public LastReserve(Collector collector) {
    super(new Object(), new Holder(collector));
  }

  private static final class Holder extends ReferenceQueue<Object> {
    @SuppressWarnings("UnusedVariable")
    private final byte[][] pieces;

    Holder(Collector collector) {
      boolean zgc = collector == Collector.ZGC || collector == Collector.ZGC_GENERATIONAL;
      int pieceBytes = zgc ? ZGC_PIECE_BYTES : SMALL_PIECE_BYTES;
      pieces = new byte[BYTES / pieceBytes][pieceBytes];
    }
  }
}
