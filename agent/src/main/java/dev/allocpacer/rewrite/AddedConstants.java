package dev.allocpacer.rewrite;

import java.nio.charset.StandardCharsets;

/** The constants that name the hook. They follow a class's own, whose indexes so stay valid. */
final class AddedConstants {
  private static final int TEXT_TAG = 1;
  private static final int CLASS_TAG = 7;
  private static final int METHOD_TAG = 10;
  private static final int NAME_AND_TYPE_TAG = 12;
  private static final int MOST_CONSTANTS = 0xffff;

  final Bytes bytes = new Bytes(160);

  private final String hook;
  private final int[] methods = new int[HookMethod.COUNT];
  private int hookClass;
  private int count;

  AddedConstants(String hook, int ownCount) {
    this.hook = hook;
    count = ownCount;
  }

  /** The class file's new count of constants. */
  int count() {
    return count;
  }

  int indexOf(HookMethod method) {
    if (hookClass == 0) {
      int name = text(hook);
      hookClass = begin(CLASS_TAG, name);
    }
    if (methods[method.ordinal()] == 0) {
      int name = text(method.method);
      int descriptor = text(method.descriptor);
      int nameAndType = begin(NAME_AND_TYPE_TAG, name);
      bytes.u2(descriptor);
      methods[method.ordinal()] = begin(METHOD_TAG, hookClass);
      bytes.u2(nameAndType);
    }
    return methods[method.ordinal()];
  }

  private int text(String ascii) {
    int index = begin(TEXT_TAG, ascii.length());
    bytes.copy(ascii.getBytes(StandardCharsets.ISO_8859_1), 0, ascii.length());
    return index;
  }

  private int begin(int tag, int firstField) {
    if (count == MOST_CONSTANTS) {
      throw new IllegalArgumentException("its constant pool is full");
    }
    bytes.u1(tag);
    bytes.u2(firstField);
    return count++;
  }
}
