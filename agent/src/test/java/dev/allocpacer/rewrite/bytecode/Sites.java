package dev.allocpacer.rewrite.bytecode;

import java.lang.reflect.Array;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** One method for each shape of site. */
public final class Sites extends ArrayList<Object> implements Cloneable {
  private static final long serialVersionUID = 1;
  private static final int[] INTS = new int[70];
  private static final String[] STRINGS = {"a", "b", "c", "d", "e", "f", "g", "h"};
  private static int hundred = 100;

  public Sites() {
    super(new ArrayList<>());
  }

  public static Object oneObject() {
    return new Object();
  }

  public static Object threeObjectsInARun() {
    return new AbstractMap.SimpleEntry<>(new Object(), new Object());
  }

  public static Object branchInsideNew() {
    return new AbstractMap.SimpleEntry<>(hundred > 0 ? new Object() : "", hundred < 0 ? 1 : "");
  }

  public static Object newInsideSuper() {
    return new Sites();
  }

  public static Object branchNotTaken() {
    return hundred < 0 ? new Object() : "";
  }

  public static void loopAfterNew() {
    List<Object> list = new ArrayList<>();
    for (int i = 0; i < hundred; i++) {
      list.clear();
    }
  }

  public static int onlyRead() {
    AtomicInteger counter = new AtomicInteger(hundred);
    return counter.get() + counter.intValue() + new AtomicInteger().get();
  }

  public static Object readThenKept() {
    AtomicInteger counter = new AtomicInteger(hundred);
    return counter.get() > 0 ? counter : "";
  }

  public static Object keptInTheNextRound() {
    Object kept = null;
    AtomicInteger counter = null;
    for (int round = 0; round < 2; round++) {
      kept = counter;
      counter = new AtomicInteger();
    }
    return kept;
  }

  public static int hashed() {
    return new Object().hashCode();
  }

  public static Object thrown() {
    try {
      throw new IllegalStateException(new StringBuilder().append(hundred).toString());
    } catch (IllegalStateException e) {
      return e;
    }
  }

  public static Object primitiveArrays() {
    return List.of(new boolean[hundred], new char[200], new float[hundred], new long[hundred]);
  }

  public static Object smallConstantArray() {
    return new byte[100];
  }

  public static Object referenceArray() {
    return new String[hundred];
  }

  public static Object varargs() {
    return Arrays.asList("a", "b");
  }

  public static Object smallConstantOnOneBranch() {
    return new byte[hundred > 0 ? hundred : 1];
  }

  public static Object matrix() {
    return new long[3][7][hundred];
  }

  public static Object partialMatrix() {
    return new long[3][hundred][];
  }

  public static Object arrayClone() {
    return INTS.clone();
  }

  public static Object objectClone() {
    return new Sites().copy();
  }

  private Object copy() {
    return super.clone();
  }

  public static Object typedCopy() {
    return Arrays.copyOf(STRINGS, hundred, Object[].class);
  }

  public static Object typedRange() {
    Object[] range = Arrays.copyOfRange(STRINGS, 2, 7, Object[].class);
    return range[0].equals("c") && range[4].equals("g") ? range : range[-1];
  }

  public static Object reflectiveArray() {
    return Array.newInstance(String.class, hundred);
  }

  public static Object reflectiveObject() throws ReflectiveOperationException {
    return Object.class.getConstructors()[0].newInstance((Object[]) null);
  }

  public static Object builder() {
    return new StringBuilder().append(hundred).append('x').toString();
  }

  public static Supplier<Object> capturingLambda() {
    int captured = hundred;
    return () -> captured;
  }

  public static Supplier<Object> constantLambda() {
    return () -> "";
  }

  public static Object boxing() {
    return hundred;
  }

  public static Object concatenation() {
    return "x" + hundred;
  }

  public static Object primitiveCopy() {
    return Arrays.copyOf(INTS, hundred);
  }
}
