package dev.allocpacer.budget;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A run of 64-bit words in direct memory. Every access is volatile or atomic. */
final class Words {
  private static final VarHandle WORD =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private static final int LINE_BYTES = 64;

  private final ByteBuffer memory;

  Words(int count) {
    memory = reserve(count * Long.BYTES + 2 * LINE_BYTES).alignedSlice(LINE_BYTES);
    // Each call site allocates when first run, which must not happen under pressure.
    set(0, add(0, 0));
    compareAndSet(0, get(0), 0);
  }

  /**
   * A full heap is worth another try. This is not: the JDK runs a collection before each refusal.
   */
  private static ByteBuffer reserve(int bytes) {
    try {
      return ByteBuffer.allocateDirect(bytes);
    } catch (OutOfMemoryError refused) {
      String why = refused.getMessage();
      if (why != null && why.contains("direct buffer memory")) {
        throw new IllegalStateException("the JVM has no direct memory left: ".concat(why));
      }
      throw refused;
    }
  }

  long get(int word) {
    return (long) WORD.getVolatile(memory, word * Long.BYTES);
  }

  void set(int word, long value) {
    WORD.setVolatile(memory, word * Long.BYTES, value);
  }

  /** Returns the sum. */
  long add(int word, long amount) {
    return (long) WORD.getAndAdd(memory, word * Long.BYTES, amount) + amount;
  }

  boolean compareAndSet(int word, long expected, long value) {
    return WORD.compareAndSet(memory, word * Long.BYTES, expected, value);
  }
}
