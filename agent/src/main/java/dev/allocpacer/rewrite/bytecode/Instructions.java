package dev.allocpacer.rewrite.bytecode;

import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/** The lengths and kinds of instructions, from chapter 6 of the JVM specification. */
final class Instructions {
  // Opcodes that ASM keeps to itself.
  static final int WIDE = 196;
  static final int GOTO_W = 200;
  static final int JSR_W = 201;
  private static final int LDC_W = 19;
  private static final int LDC2_W = 20;

  /**
   * By opcode, the length of an instruction that neither allocates nor transfers control, so that a
   * search can step over it; 0 for the others.
   */
  static final byte[] PLAIN_LENGTHS = new byte[256];

  static {
    plain(Opcodes.NOP, Opcodes.DCMPG, 1);
    plain(Opcodes.BIPUSH, Opcodes.LDC, 2);
    plain(Opcodes.SIPUSH, Opcodes.SIPUSH, 3);
    plain(LDC_W, LDC2_W, 3);
    plain(Opcodes.ILOAD, Opcodes.ALOAD, 2);
    plain(Opcodes.ISTORE, Opcodes.ASTORE, 2);
    plain(Opcodes.IINC, Opcodes.IINC, 3);
    plain(Opcodes.GETSTATIC, Opcodes.PUTFIELD, 3);
    plain(Opcodes.ARRAYLENGTH, Opcodes.ARRAYLENGTH, 1);
    plain(Opcodes.CHECKCAST, Opcodes.INSTANCEOF, 3);
    plain(Opcodes.MONITORENTER, Opcodes.MONITOREXIT, 1);
  }

  private Instructions() {}

  private static void plain(int first, int last, int length) {
    for (int opcode = first; opcode <= last; opcode++) {
      PLAIN_LENGTHS[opcode] = (byte) length;
    }
  }

  /** Returns the position that follows an instruction, in code that begins at the offset given. */
  static int next(ClassReader reader, int code, int position) {
    int opcode = reader.readByte(code + position);
    if (PLAIN_LENGTHS[opcode] > 0) {
      return position + PLAIN_LENGTHS[opcode];
    }
    return switch (opcode) {
      case Opcodes.TABLESWITCH, Opcodes.LOOKUPSWITCH -> switchEnd(reader, code, position);
      case WIDE -> position + (reader.readByte(code + position + 1) == Opcodes.IINC ? 6 : 4);
      case Opcodes.INVOKEINTERFACE, Opcodes.INVOKEDYNAMIC, GOTO_W, JSR_W -> position + 5;
      case Opcodes.MULTIANEWARRAY -> position + 4;
      case Opcodes.NEW,
          Opcodes.ANEWARRAY,
          Opcodes.INVOKEVIRTUAL,
          Opcodes.INVOKESPECIAL,
          Opcodes.INVOKESTATIC ->
          position + 3;
      case Opcodes.NEWARRAY, Opcodes.RET -> position + 2;
      case Opcodes.ATHROW -> position + 1;
      default -> {
        if (!isShortJump(opcode) && !isReturn(opcode)) {
          throw new IllegalArgumentException("it has an unknown instruction");
        }
        yield position + (isReturn(opcode) ? 1 : 3);
      }
    };
  }

  static boolean isReturn(int opcode) {
    return opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN;
  }

  /** Whether the instruction is followed by a two-byte distance to its target. */
  static boolean isShortJump(int opcode) {
    return (opcode >= Opcodes.IFEQ && opcode <= Opcodes.JSR)
        || opcode == Opcodes.IFNULL
        || opcode == Opcodes.IFNONNULL;
  }

  /** Returns the position of a switch's first operand, the distance to its default target. */
  static int switchOperands(int position) {
    return (position + 4) & ~3;
  }

  /** Returns the position that follows a switch, in code that begins at the offset {@code code}. */
  static int switchEnd(ClassReader reader, int code, int position) {
    int operands = switchOperands(position);
    int second = reader.readInt(code + operands + 4);
    boolean table = reader.readByte(code + position) == Opcodes.TABLESWITCH;
    long bytes =
        table ? 16 + 4L * reader.readInt(code + operands + 8) - 4L * second : 8 + 8L * second;
    if (bytes < 8 || bytes > 0xffff) {
      throw new IllegalArgumentException("a switch is malformed");
    }
    return operands + (int) bytes;
  }
}
