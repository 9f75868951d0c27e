package dev.allocpacer.rewrite.bytecode;

import java.util.Arrays;
import org.objectweb.asm.Opcodes;

/**
 * The code to insert into one method, and the jumps that must then be corrected. A position is an
 * offset in the original code. No insertion branches or leaves a change on the operand stack, so
 * the method's frames keep their contents.
 */
final class Edits {
  /** The inserted code, in the order in which it was written. */
  final Bytes code = new Bytes(64);

  /**
   * Three numbers for each insertion, sorted by the first: twice its position, plus one if it
   * belongs to the following instruction; then its start and its end in {@link #code}.
   */
  private int[] insertions = new int[3 * 8];

  private int count;
  private int latest;
  private int[] jumps = new int[32];
  private int jumpCount;

  /** What the insertions need beyond the method's own maxima. */
  int extraStack;

  int extraLocals;

  void clear() {
    code.truncate(0);
    count = 0;
    jumpCount = 0;
    extraStack = 0;
    extraLocals = 0;
  }

  /** Begins an insertion that jumps to this position run too. */
  void beforeInstructionAt(int position) {
    begin(2 * position + 1);
  }

  /**
   * Begins an insertion that only the preceding instruction, or the method's entry, leads to. It
   * has that instruction's line, exception handlers and monitors.
   */
  void afterInstructionEndingAt(int position) {
    begin(2 * position);
  }

  private void begin(int key) {
    if (3 * count == insertions.length) {
      insertions = Arrays.copyOf(insertions, 2 * insertions.length);
    }
    latest = 3 * count++;
    while (latest > 0 && insertions[latest - 3] > key) {
      System.arraycopy(insertions, latest - 3, insertions, latest, 3);
      latest -= 3;
    }
    insertions[latest] = key;
    insertions[latest + 1] = code.size();
    insertions[latest + 2] = code.size();
  }

  /** Appends a byte to the latest insertion. */
  void put(int value) {
    code.u1(value);
    insertions[latest + 2]++;
  }

  /** Makes the code so far grow by a multiple of four, so that a switch keeps its padding. */
  void align() {
    while (code.size() % 4 != 0) {
      put(Opcodes.NOP);
    }
  }

  void noteJump(int position) {
    if (jumpCount == jumps.length) {
      jumps = Arrays.copyOf(jumps, 2 * jumpCount);
    }
    jumps[jumpCount++] = position;
  }

  int count() {
    return count;
  }

  int position(int insertion) {
    return insertions[3 * insertion] / 2;
  }

  /** The first position whose label moves past this insertion. */
  int firstMoved(int insertion) {
    return (insertions[3 * insertion] + 1) / 2;
  }

  int start(int insertion) {
    return insertions[3 * insertion + 1];
  }

  int end(int insertion) {
    return insertions[3 * insertion + 2];
  }

  int jumpCount() {
    return jumpCount;
  }

  int jump(int index) {
    return jumps[index];
  }
}
