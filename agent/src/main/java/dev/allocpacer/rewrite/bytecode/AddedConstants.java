package dev.allocpacer.rewrite.bytecode;

/**
 * New constants, such as the hook's names. They follow a class's own, whose indexes so stay valid.
 */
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

  /** Adds a text, in the class file's variant of UTF-8. */
  int text(String value) {
    int index = begin(TEXT_TAG, 0);
    int start = bytes.size();
    for (int i = 0; i < value.length(); i++) {
      char c = value.charAt(i);
      if (c > 0 && c < 0x80) {
        bytes.u1(c);
      } else if (c < 0x800) {
        bytes.u1(0xc0 | (c >> 6));
        bytes.u1(0x80 | (c & 0x3f));
      } else {
        bytes.u1(0xe0 | (c >> 12));
        bytes.u1(0x80 | ((c >> 6) & 0x3f));
        bytes.u1(0x80 | (c & 0x3f));
      }
    }
    bytes.setU2(start - 2, bytes.size() - start);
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
