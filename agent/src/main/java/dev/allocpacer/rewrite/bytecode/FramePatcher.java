package dev.allocpacer.rewrite.bytecode;

/** Copies a StackMapTable (JVM specification, 4.7.4), moving its positions and nothing else. */
final class FramePatcher {
  // The first tag of each kind of frame. Below 128 the tag also holds the distance.
  private static final int ONE_STACK_ITEM = 64;
  private static final int FIRST_LONG_FORM = 128;
  private static final int ONE_STACK_ITEM_LONG = 247;
  private static final int SAME_LONG = 251;
  private static final int FULL = 255;

  private static final int OBJECT_TYPE = 7;
  private static final int UNINITIALISED_TYPE = 8;

  private final ClassFile file;
  private final int[] moved;
  private final Bytes out;
  private int at;

  FramePatcher(ClassFile file, int[] moved, Bytes out) {
    this.file = file;
    this.moved = moved;
    this.out = out;
  }

  void copy(int table) {
    int start = out.size();
    at = table + 8;
    out.copy(file.bytes, table, at);
    int position = -1;
    int newPosition = -1;
    for (int left = file.u2(table + 6); left > 0; left--) {
      int tag = u1();
      if (tag >= FIRST_LONG_FORM && tag < ONE_STACK_ITEM_LONG) {
        throw new IllegalArgumentException("it has an unknown kind of frame");
      }
      position += 1 + (tag < FIRST_LONG_FORM ? tag % ONE_STACK_ITEM : u2());
      copyFrame(tag, moved[position] - newPosition - 1);
      newPosition = moved[position];
    }
    out.setU4(start + 2, out.size() - start - 6);
  }

  private void copyFrame(int tag, int distance) {
    int longTag =
        tag < ONE_STACK_ITEM ? SAME_LONG : tag < FIRST_LONG_FORM ? ONE_STACK_ITEM_LONG : tag;
    if (tag < FIRST_LONG_FORM && distance < ONE_STACK_ITEM) {
      out.u1((tag & ONE_STACK_ITEM) + distance);
    } else {
      out.u1(longTag);
      out.u2(distance);
    }
    if (longTag == FULL) {
      copyCountedTypes();
      copyCountedTypes();
    } else {
      copyTypes(longTag == ONE_STACK_ITEM_LONG ? 1 : longTag - SAME_LONG);
    }
  }

  private void copyCountedTypes() {
    int count = u2();
    out.u2(count);
    copyTypes(count);
  }

  private void copyTypes(int count) {
    for (int left = count; left > 0; left--) {
      int type = u1();
      out.u1(type);
      if (type == OBJECT_TYPE || type == UNINITIALISED_TYPE) {
        int operand = u2();
        out.u2(type == OBJECT_TYPE ? operand : moved[operand]);
      }
    }
  }

  private int u1() {
    return file.bytes[at++] & 0xff;
  }

  private int u2() {
    at += 2;
    return file.u2(at - 2);
  }
}
