package dev.allocpacer.rewrite.bytecode;

import org.objectweb.asm.Opcodes;

/**
 * Copies a Code attribute with its insertions, and moves every position that it holds. ASM's reader
 * and writer take three times as long in a fresh JVM: 445 ms against 140 ms for 1,000 of H2's
 * classes on JDK 25, all of which would delay the application's start.
 */
final class CodePatcher {
  /** HotSpot never compiles a method with more bytes of code than this. */
  private static final int HUGE_METHOD_BYTES = 8000;

  private static final int MOST_CODE_BYTES = 0xffff;

  private final ClassFile file;
  private final Edits edits;
  private final Bytes out;

  /** By original position, where a jump to it now lands. */
  private final int[] moved;

  private final int attribute;
  private final int code;
  private final int length;

  CodePatcher(ClassFile file, int attribute, Edits edits, Bytes out) {
    this.file = file;
    this.attribute = attribute;
    this.edits = edits;
    this.out = out;
    code = attribute + 14;
    length = file.reader.readInt(attribute + 10);
    moved = new int[length + 1];
  }

  /** Returns false, and leaves no output, if the method would be too large to load or compile. */
  boolean write() {
    int newLength = length + edits.code.size();
    int maxStack = file.u2(attribute + 6) + edits.extraStack;
    int maxLocals = file.u2(attribute + 8) + edits.extraLocals;
    if (newLength > (length <= HUGE_METHOD_BYTES ? HUGE_METHOD_BYTES : MOST_CODE_BYTES)
        || Math.max(maxStack, maxLocals) > 0xffff) {
      return false;
    }
    int start = out.size();
    out.copy(file.bytes, attribute, code);
    out.setU2(start + 6, maxStack);
    out.setU2(start + 8, maxLocals);
    out.setU4(start + 10, newLength);
    int newCode = out.size();
    insert();
    for (int i = 0; i < edits.jumpCount(); i++) {
      if (!moveJump(edits.jump(i), newCode)) {
        out.truncate(start);
        return false;
      }
    }
    copyAttributes(copyHandlers(code + length));
    out.setU4(start + 2, out.size() - start - 6);
    return true;
  }

  private void insert() {
    int copied = 0;
    int position = 0;
    int growth = 0;
    for (int i = 0; i < edits.count(); i++) {
      out.copy(file.bytes, code + copied, code + edits.position(i));
      out.copy(edits.code, edits.start(i), edits.end(i));
      copied = edits.position(i);
      position = move(position, edits.firstMoved(i), growth);
      growth += edits.end(i) - edits.start(i);
    }
    out.copy(file.bytes, code + copied, code + length);
    move(position, length + 1, growth);
  }

  private int move(int from, int to, int growth) {
    for (int position = from; position < to; position++) {
      moved[position] = position + growth;
    }
    return to;
  }

  /** Returns whether the jump still reaches its target. */
  private boolean moveJump(int position, int newCode) {
    int opcode = file.bytes[code + position] & 0xff;
    if (Instructions.isShortJump(opcode)) {
      int distance = moved[position + file.reader.readShort(code + position + 1)] - moved[position];
      out.setU2(newCode + moved[position] + 1, distance);
      return distance == (short) distance;
    } else if (opcode == Instructions.GOTO_W || opcode == Instructions.JSR_W) {
      moveLongJump(position, position + 1, newCode);
      return true;
    }
    int operands = Instructions.switchOperands(position);
    int end = Instructions.switchEnd(file.reader, code, position);
    moveLongJump(position, operands, newCode);
    for (int at = operands + 12; at < end; at += opcode == Opcodes.TABLESWITCH ? 4 : 8) {
      moveLongJump(position, at, newCode);
    }
    return true;
  }

  private void moveLongJump(int position, int operand, int newCode) {
    int target = position + file.reader.readInt(code + operand);
    out.setU4(newCode + moved[operand], moved[target] - moved[position]);
  }

  private int copyHandlers(int count) {
    int end = count + 2 + 8 * file.u2(count);
    int shift = out.size() - count;
    out.copy(file.bytes, count, end);
    for (int handler = count + 2; handler < end; handler += 8) {
      for (int at = handler; at < handler + 6; at += 2) {
        out.setU2(shift + at, moved[file.u2(at)]);
      }
    }
    return end;
  }

  /** Keeps the four kinds that the JVM reads. Any other may hold positions that are now wrong. */
  private void copyAttributes(int count) {
    int newCount = out.size();
    out.u2(0);
    int kept = 0;
    int at = count + 2;
    for (int left = file.u2(count); left > 0; left--) {
      String name = file.text(at);
      boolean lines = name.equals("LineNumberTable");
      if (lines || name.equals("LocalVariableTable") || name.equals("LocalVariableTypeTable")) {
        copyDebugTable(at, lines);
        kept++;
      } else if (name.equals("StackMapTable")) {
        new FramePatcher(file, moved, out).copy(at);
        kept++;
      }
      at = file.skipAttribute(at);
    }
    out.setU2(newCount, kept);
  }

  private void copyDebugTable(int table, boolean lines) {
    int end = file.skipAttribute(table);
    int shift = out.size() - table;
    out.copy(file.bytes, table, end);
    for (int at = table + 8; at < end; at += lines ? 4 : 10) {
      int from = file.u2(at);
      // The first line and the arguments cover a hook at the method's entry.
      int newFrom = from == 0 ? 0 : moved[from];
      out.setU2(shift + at, newFrom);
      if (!lines) {
        int to = from + file.u2(at + 2);
        out.setU2(shift + at + 2, moved[to] - newFrom);
      }
    }
  }
}
