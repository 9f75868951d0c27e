package dev.allocpacer.rewrite.bytecode;

import org.objectweb.asm.Opcodes;

/**
 * Tells the new objects that a method only reads from. C2 eliminates those, and a hook would be all
 * that is left of them: a call that keeps the loop around it from being unrolled. A wrong guess
 * costs little, since the thread's next hook charges the bytes.
 */
final class LocalUse {
  private static final int ALOAD_0 = 42;
  private static final int ASTORE_0 = 75;
  private static final int SHORT_FORMS = 4;

  private final ClassFile file;
  private final int code;
  private final int length;

  /** Takes the offset and the length of a method's code. */
  LocalUse(ClassFile file, int code, int length) {
    this.file = file;
    this.code = code;
    this.length = length;
  }

  /** Takes the position at which the object is on top of the stack, just constructed. */
  boolean isOnlyRead(int position) {
    int local = localOf(position, Opcodes.ASTORE, ASTORE_0);
    // The first use nearly always settles it, so the search starts there.
    return local < 0
        ? reads(position)
        : allLoadsRead(local, position, length) && allLoadsRead(local, 0, position);
  }

  private boolean allLoadsRead(int local, int from, int to) {
    for (int position = from; position < to; ) {
      int next = Instructions.next(file.reader, code, position);
      if (localOf(position, Opcodes.ALOAD, ALOAD_0) == local && !reads(next)) {
        return false;
      }
      position = next;
    }
    return true;
  }

  /** Whether the instruction takes a field, or calls what looks like a primitive's accessor. */
  private boolean reads(int position) {
    int opcode = file.reader.readByte(code + position);
    if (opcode != Opcodes.INVOKEVIRTUAL) {
      return opcode == Opcodes.GETFIELD;
    }
    int method = file.reader.getItem(file.u2(code + position + 1));
    int nameAndType = file.reader.getItem(file.u2(method + 2));
    String descriptor = file.text(nameAndType + 2);
    // An identity hash needs the object on the heap.
    return descriptor.length() == "()I".length()
        && !descriptor.equals("()V")
        && !file.text(nameAndType).equals("hashCode");
  }

  /** Returns the local variable of an instruction in either of these forms, or else -1. */
  private int localOf(int position, int longForm, int firstShortForm) {
    int opcode = file.reader.readByte(code + position);
    if (opcode == longForm) {
      return file.reader.readByte(code + position + 1);
    }
    return opcode >= firstShortForm && opcode < firstShortForm + SHORT_FORMS
        ? opcode - firstShortForm
        : -1;
  }
}
