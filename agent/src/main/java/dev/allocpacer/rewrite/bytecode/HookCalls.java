package dev.allocpacer.rewrite.bytecode;

import org.objectweb.asm.Opcodes;

/** Writes one call to the hook into the latest insertion. Comments show the stack, top last. */
final class HookCalls {
  /** Estimates that match the hook's own. */
  static final int OBJECT_BYTES = 32;

  static final int UNSIZED_BYTES = 256;
  static final int ARRAY_HEADER_BYTES = 16;
  static final int REFERENCE_BYTES = 6;

  private final Edits edits;
  private final AddedConstants constants;

  HookCalls(Edits edits, AddedConstants constants) {
    this.edits = edits;
    this.constants = constants;
  }

  /** The bytes that an element takes, by the first character of its descriptor. */
  static int elementBytes(char type) {
    return switch (type) {
      case 'Z', 'B' -> 1;
      case 'C', 'S' -> 2;
      case 'I', 'F' -> 4;
      case 'J', 'D' -> 8;
      default -> REFERENCE_BYTES;
    };
  }

  /** Uses a three-byte call where one is close enough. */
  void estimate(int bytes) {
    if (bytes < 2 * OBJECT_BYTES) {
      call(HookMethod.OBJECT, 0);
    } else if (bytes == UNSIZED_BYTES) {
      call(HookMethod.UNSIZED, 0);
    } else {
      pushLong(Math.min(bytes, Short.MAX_VALUE));
      call(HookMethod.BYTES, 2);
    }
  }

  /** length -> length */
  void array(char elementType) {
    HookMethod method =
        switch (elementBytes(elementType)) {
          case 1 -> HookMethod.ARRAY1;
          case 2 -> HookMethod.ARRAY2;
          case 4 -> HookMethod.ARRAY4;
          case 8 -> HookMethod.ARRAY8;
          default -> HookMethod.ARRAY_OF_REFERENCES;
        };
    call(method, 0);
  }

  /**
   * copy -> copy. Reading the original's length first would change the message of the exception for
   * a null array.
   */
  void arrayClone(int arrayClass, char elementType) {
    edits.put(Opcodes.DUP);
    instruction(Opcodes.CHECKCAST, arrayClass);
    edits.put(Opcodes.ARRAYLENGTH); // copy length
    array(elementType);
    edits.put(Opcodes.POP);
    needStack(1);
  }

  /** length class -> length class */
  void copy() {
    edits.put(Opcodes.SWAP);
    array('L');
    edits.put(Opcodes.SWAP);
  }

  /** from to class -> from to class */
  void copyOfRange() {
    edits.put(Opcodes.DUP_X2);
    edits.put(Opcodes.POP); // class from to
    edits.put(Opcodes.DUP2);
    edits.put(Opcodes.SWAP);
    edits.put(Opcodes.ISUB); // class from to length
    array('L');
    edits.put(Opcodes.POP);
    edits.put(Opcodes.DUP2_X1); // from to class from to
    edits.put(Opcodes.POP2);
    needStack(2);
  }

  /** lengths -> lengths. Announces the innermost arrays, which hold nearly all of the bytes. */
  void multiArray(char elementType, int dimensions, int firstFreeLocal) {
    for (int i = dimensions - 1; i >= 0; i--) {
      local(Opcodes.ISTORE, firstFreeLocal + i);
    }
    pushLong(elementBytes(elementType));
    for (int i = dimensions - 1; i >= 0; i--) {
      local(Opcodes.ILOAD, firstFreeLocal + i);
      edits.put(Opcodes.I2L);
      edits.put(Opcodes.LMUL); // bytes
      if (i == dimensions - 1) {
        pushLong(ARRAY_HEADER_BYTES);
        edits.put(Opcodes.LADD);
      }
    }
    call(HookMethod.BYTES, 3);
    for (int i = 0; i < dimensions; i++) {
      local(Opcodes.ILOAD, firstFreeLocal + i);
    }
    edits.extraLocals = Math.max(edits.extraLocals, dimensions);
  }

  void withLocal(HookMethod method, int local) {
    local(Opcodes.ALOAD, local);
    call(method, 1);
  }

  void withThisAndLocal(HookMethod method, int local) {
    local(Opcodes.ALOAD, 0);
    local(Opcodes.ALOAD, local);
    call(method, 2);
  }

  /** result -> result */
  void withResult(HookMethod method) {
    edits.put(Opcodes.DUP);
    call(method, 1);
  }

  void withLong(HookMethod method, int local) {
    local(Opcodes.LLOAD, local);
    call(method, 2);
  }

  void call(HookMethod method, int stack) {
    instruction(Opcodes.INVOKESTATIC, constants.indexOf(method));
    needStack(stack);
  }

  private void pushLong(int small) {
    instruction(Opcodes.SIPUSH, small);
    edits.put(Opcodes.I2L);
  }

  private void local(int opcode, int index) {
    if (index > 0xff) {
      edits.put(Instructions.WIDE);
      instruction(opcode, index);
    } else {
      edits.put(opcode);
      edits.put(index);
    }
  }

  private void instruction(int opcode, int operand) {
    edits.put(opcode);
    edits.put(operand >> 8);
    edits.put(operand);
  }

  private void needStack(int slots) {
    edits.extraStack = Math.max(edits.extraStack, slots);
  }
}
