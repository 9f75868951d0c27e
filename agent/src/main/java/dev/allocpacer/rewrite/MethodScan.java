package dev.allocpacer.rewrite;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;

/**
 * A first look at a class's raw bytes, so that ASM decodes only the methods that may have a site
 * and copies the rest. It does not tell opcodes from operands: it may suspect a method wrongly,
 * which costs a little time, but it misses none.
 */
final class MethodScan {
  private static final int CLASS_TAG = 7;
  private static final int METHOD_TAG = 10;
  private static final int INTERFACE_METHOD_TAG = 11;
  private static final int INVOKE_DYNAMIC_TAG = 18;

  /**
   * What the rewriter needs to know of a method's code.
   *
   * @param hooked whether it calls the hook already
   */
  record Code(int length, int maxLocals, boolean mayAllocate, boolean hooked) {}

  private final byte[] bytes;
  private final ClassReader reader;
  private final String hook;
  private final boolean jdkHasHooks;
  private final char[] text;

  MethodScan(byte[] bytes, ClassReader reader, String hook, boolean jdkHasHooks) {
    this.bytes = bytes;
    this.reader = reader;
    this.hook = hook;
    this.jdkHasHooks = jdkHasHooks;
    text = new char[reader.getMaxStringLength()];
  }

  /** One element for each method, in the file's order; null where there is no code to hook. */
  @Nullable Code[] methods() {
    int at = reader.header + 6;
    at += 2 + 2 * reader.readUnsignedShort(at);
    int fields = reader.readUnsignedShort(at);
    at += 2;
    for (int i = 0; i < fields; i++) {
      int attributes = reader.readUnsignedShort(at + 6);
      at += 8;
      for (int j = 0; j < attributes; j++) {
        at += 6 + reader.readInt(at + 2);
      }
    }
    @Nullable Code[] methods = new Code[reader.readUnsignedShort(at)];
    at += 2;
    for (int i = 0; i < methods.length; i++) {
      // A class initialiser runs once and must not wait.
      boolean initialiser = reader.readUTF8(at + 2, text).equals("<clinit>");
      int attributes = reader.readUnsignedShort(at + 6);
      at += 8;
      for (int j = 0; j < attributes; j++) {
        if (!initialiser && reader.readUTF8(at, text).equals("Code")) {
          methods[i] = scan(at + 14, reader.readInt(at + 10), reader.readUnsignedShort(at + 8));
        }
        at += 6 + reader.readInt(at + 2);
      }
    }
    return methods;
  }

  private Code scan(int start, int length, int maxLocals) {
    boolean sawNew = false;
    boolean mayAllocate = false;
    // The shortest site is two bytes long, and some instruction follows it.
    for (int at = start; at < start + length - 2; at++) {
      int opcode = bytes[at] & 0xff;
      if (opcode < Opcodes.INVOKEVIRTUAL) {
        continue;
      }
      if (opcode == Opcodes.INVOKESTATIC && callsHook(at)) {
        return new Code(length, maxLocals, false, true);
      }
      if (opcode == Opcodes.NEW) {
        sawNew = true;
      } else if (!mayAllocate) {
        mayAllocate = isSite(opcode, at, sawNew);
      }
    }
    return new Code(length, maxLocals, mayAllocate, false);
  }

  private boolean isSite(int opcode, int at, boolean sawNew) {
    return switch (opcode) {
      case Opcodes.NEWARRAY -> true;
      case Opcodes.ANEWARRAY, Opcodes.MULTIANEWARRAY -> operand(at, CLASS_TAG) > 0;
      case Opcodes.INVOKEDYNAMIC -> isDynamicSite(operand(at, INVOKE_DYNAMIC_TAG));
      case Opcodes.INVOKEVIRTUAL,
          Opcodes.INVOKESPECIAL,
          Opcodes.INVOKESTATIC,
          Opcodes.INVOKEINTERFACE -> {
        Call call = call(Math.max(operand(at, METHOD_TAG), operand(at, INTERFACE_METHOD_TAG)));
        boolean thrown = (bytes[at + 3] & 0xff) == Opcodes.ATHROW;
        yield (call == Call.CONSTRUCTOR || call == Call.BUILDER_RESULT)
            ? sawNew && !thrown
            : call != Call.PLAIN;
      }
      default -> false;
    };
  }

  private Call call(int method) {
    if (method == 0) {
      return Call.PLAIN;
    }
    int nameAndType = reader.getItem(reader.readUnsignedShort(method + 2));
    return Call.of(
        reader.readClass(method, text),
        reader.readUTF8(nameAndType, text),
        reader.readUTF8(nameAndType + 2, text),
        jdkHasHooks);
  }

  private boolean isDynamicSite(int constant) {
    if (constant == 0) {
      return false;
    }
    int nameAndType = reader.getItem(reader.readUnsignedShort(constant + 2));
    String descriptor = reader.readUTF8(nameAndType + 2, text);
    // No lambda is a string.
    return !descriptor.startsWith("()")
        && !(jdkHasHooks && descriptor.endsWith(")Ljava/lang/String;"));
  }

  private boolean callsHook(int at) {
    int method = operand(at, METHOD_TAG);
    return method > 0 && reader.readClass(method, text).equals(hook);
  }

  /** Returns the offset of the constant that an instruction names, or 0 if it has another tag. */
  private int operand(int at, int tag) {
    int index = reader.readUnsignedShort(at + 1);
    int offset = index < reader.getItemCount() ? reader.getItem(index) : 0;
    return offset > 0 && bytes[offset - 1] == tag ? offset : 0;
  }
}
