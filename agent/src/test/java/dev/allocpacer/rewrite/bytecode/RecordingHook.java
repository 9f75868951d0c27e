package dev.allocpacer.rewrite.bytecode;

import java.util.ArrayList;
import java.util.List;

/** Stands in for the hook, and notes each call. */
public final class RecordingHook {
  static final String NAME = RecordingHook.class.getName().replace('.', '/');
  static final List<String> CALLS = new ArrayList<>();

  private RecordingHook() {}

  public static void object() {
    CALLS.add("object");
  }

  public static void unsized() {
    CALLS.add("unsized");
  }

  public static void bytes(long bytes) {
    CALLS.add("bytes " + bytes);
  }

  public static int array1(int length) {
    return array("1", length);
  }

  public static int array2(int length) {
    return array("2", length);
  }

  public static int array4(int length) {
    return array("4", length);
  }

  public static int array8(int length) {
    return array("8", length);
  }

  public static int arrayOfReferences(int length) {
    return array("ref", length);
  }

  private static int array(String element, int length) {
    CALLS.add(length + " x " + element);
    return length;
  }
}
