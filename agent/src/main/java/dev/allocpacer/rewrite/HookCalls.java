package dev.allocpacer.rewrite;

import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Emits calls to the hook into one method. No sequence branches or leaves a change on the operand
 * stack, so the method's frames stay valid as they are. Comments show the stack, top last.
 */
final class HookCalls {
  /** Estimates that match the hook's own. */
  static final int OBJECT_BYTES = 32;

  static final int UNSIZED_BYTES = 256;
  static final int ARRAY_HEADER_BYTES = 16;
  static final int REFERENCE_BYTES = 6;

  private final MethodVisitor out;
  private final String hook;
  private final int firstFreeLocal;
  private int count;
  private int extraStack;
  private int extraLocals;

  HookCalls(MethodVisitor out, String hook, int firstFreeLocal) {
    this.out = out;
    this.hook = hook;
    this.firstFreeLocal = firstFreeLocal;
  }

  int count() {
    return count;
  }

  int extraStack() {
    return extraStack;
  }

  int extraLocals() {
    return extraLocals;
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
      plain("object");
    } else if (bytes == UNSIZED_BYTES) {
      plain("unsized");
    } else {
      out.visitLdcInsn((long) bytes);
      call("bytes", "(J)V", 2);
    }
  }

  /** length -> length */
  void array(char elementType) {
    String name =
        switch (elementBytes(elementType)) {
          case 1 -> "array1";
          case 2 -> "array2";
          case 4 -> "array4";
          case 8 -> "array8";
          default -> "arrayOfReferences";
        };
    call(name, "(I)I", 0);
  }

  /** array -> array */
  void arrayClone(char elementType) {
    out.visitInsn(Opcodes.DUP);
    out.visitInsn(Opcodes.ARRAYLENGTH); // array length
    array(elementType);
    out.visitInsn(Opcodes.POP);
    needStack(1);
  }

  /** length class -> length class */
  void copy() {
    out.visitInsn(Opcodes.SWAP);
    array('L');
    out.visitInsn(Opcodes.SWAP);
  }

  /** from to class -> from to class */
  void copyOfRange() {
    out.visitInsn(Opcodes.DUP_X2);
    out.visitInsn(Opcodes.POP); // class from to
    out.visitInsn(Opcodes.DUP2);
    out.visitInsn(Opcodes.SWAP);
    out.visitInsn(Opcodes.ISUB); // class from to length
    array('L');
    out.visitInsn(Opcodes.POP);
    out.visitInsn(Opcodes.DUP2_X1); // from to class from to
    out.visitInsn(Opcodes.POP2);
    needStack(2);
  }

  /** lengths -> lengths. Announces the innermost arrays, which hold nearly all of the bytes. */
  void multiArray(char elementType, int dimensions) {
    for (int i = dimensions - 1; i >= 0; i--) {
      out.visitVarInsn(Opcodes.ISTORE, firstFreeLocal + i);
    }
    out.visitLdcInsn((long) elementBytes(elementType));
    for (int i = dimensions - 1; i >= 0; i--) {
      out.visitVarInsn(Opcodes.ILOAD, firstFreeLocal + i);
      out.visitInsn(Opcodes.I2L);
      out.visitInsn(Opcodes.LMUL); // bytes
      if (i == dimensions - 1) {
        out.visitLdcInsn((long) ARRAY_HEADER_BYTES);
        out.visitInsn(Opcodes.LADD);
      }
    }
    call("bytes", "(J)V", 3);
    for (int i = 0; i < dimensions; i++) {
      out.visitVarInsn(Opcodes.ILOAD, firstFreeLocal + i);
    }
    extraLocals = Math.max(extraLocals, dimensions);
  }

  void plain(String name) {
    call(name, "()V", 0);
  }

  void withThis(String name) {
    out.visitVarInsn(Opcodes.ALOAD, 0);
    call(name, "(Ljava/lang/Object;)V", 1);
  }

  void withLong(String name, int local) {
    out.visitVarInsn(Opcodes.LLOAD, local);
    call(name, "(J)V", 2);
  }

  private void call(String name, String descriptor, int stack) {
    out.visitMethodInsn(Opcodes.INVOKESTATIC, hook, name, descriptor, false);
    needStack(stack);
    count++;
  }

  private void needStack(int slots) {
    extraStack = Math.max(extraStack, slots);
  }
}
