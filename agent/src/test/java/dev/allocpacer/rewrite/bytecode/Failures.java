package dev.allocpacer.rewrite.bytecode;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.Supplier;

/** One method for each way in which a site, or the code beside it, can throw. */
public final class Failures {
  private static int[] noInts;
  private static String[] noStrings;
  private static Class<String[]> noType;
  private static StringBuilder noBuilder;
  private static int minusOne = -1;
  private static int two = 2;

  private Failures() {}

  public static Object cloneOfNull() {
    return noInts.clone();
  }

  public static Object cloneOfNullReferences() {
    return noStrings.clone();
  }

  public static Object elementOfAClone() {
    String[] strings = new String[two];
    return strings.clone()[0].length();
  }

  public static Object lengthFromNull() {
    return new byte[noInts.length];
  }

  public static Object elementOfANewArray() {
    return (new String[two])[two - 1].length();
  }

  public static Object elementOfAMatrix() {
    return (new String[two][two])[0][1].length();
  }

  public static Object localAfterAMatrix() {
    int[][][] partial = new int[two][two][];
    int[] row = partial[0][0];
    return row[0];
  }

  public static Object negativeLength() {
    return new long[minusOne];
  }

  public static Object negativeDimensions() {
    return new long[0][minusOne][minusOne * two];
  }

  public static Object negativeReflectiveLength() {
    return Array.newInstance(String.class, minusOne);
  }

  public static Object reflectiveArrayOfNull() {
    return Array.newInstance(noType, minusOne);
  }

  public static Object copyOfNull() {
    return Arrays.copyOf(noStrings, two, Object[].class);
  }

  public static Object copyToNull() {
    return Arrays.copyOf(new String[two], two, noType);
  }

  public static Object backwardsRange() {
    return Arrays.copyOfRange(new String[two], two, 0, Object[].class);
  }

  public static Object elementOfACopy() {
    return Arrays.copyOfRange(new String[two], 0, two, String[].class)[0].length();
  }

  public static Object builderOfNull() {
    return new StringBuilder().append(noBuilder.toString()).toString();
  }

  public static Object boundReferenceOfNull() {
    Supplier<Integer> length = noBuilder::length;
    return length;
  }

  public static Object constructorThatThrows() {
    return new StringBuilder(Objects.toString(new Object[] {new int[minusOne]}));
  }
}
