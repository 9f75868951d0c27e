package dev.allocpacer.rewrite.bytecode;

import java.util.Arrays;

/** A growing big-endian buffer in which what was written can be corrected. */
final class Bytes {
  private byte[] data;
  private int size;

  Bytes(int capacity) {
    data = new byte[capacity];
  }

  int size() {
    return size;
  }

  void truncate(int newSize) {
    size = newSize;
  }

  void u1(int value) {
    reserve(1);
    data[size++] = (byte) value;
  }

  void u2(int value) {
    reserve(2);
    setU2(size, value);
    size += 2;
  }

  void copy(byte[] source, int from, int to) {
    reserve(to - from);
    System.arraycopy(source, from, data, size, to - from);
    size += to - from;
  }

  void copy(Bytes source, int from, int to) {
    copy(source.data, from, to);
  }

  void setU2(int at, int value) {
    data[at] = (byte) (value >> 8);
    data[at + 1] = (byte) value;
  }

  void setU4(int at, int value) {
    setU2(at, value >> 16);
    setU2(at + 2, value);
  }

  byte[] toArray() {
    return size == data.length ? data : Arrays.copyOf(data, size);
  }

  private void reserve(int more) {
    if (size + more > data.length) {
      data = Arrays.copyOf(data, 2 * (size + more));
    }
  }
}
