package dev.allocpacer.it.safety;

import java.lang.reflect.Array;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Ways to allocate with no allocation instruction in the application's code. */
enum HiddenAllocation {
  REPEAT(() -> Inputs.text.repeat(2)),
  CONCAT(() -> Inputs.text.concat(Inputs.text)),
  PLUS(() -> Inputs.text + Inputs.number),
  APPEND(
      () -> {
        Inputs.BUILDER.setLength(0);
        Inputs.BUILDER.trimToSize();
        return Inputs.BUILDER.append(Inputs.text, 0, 256).append(Inputs.text, 0, 512).toString();
      }),
  CHAIN(() -> new StringBuilder().append(Inputs.text).append(Inputs.number).toString()),
  WIDE_STRING(() -> String.valueOf(Inputs.WIDE)),
  COPY_OF_INTS(() -> Arrays.copyOf(Inputs.INTS, Inputs.INTS.length)),
  COPY_OF_OBJECTS(() -> Arrays.copyOf(Inputs.STRINGS, 200)),
  COPY_OF_RANGE(() -> Arrays.copyOfRange(Inputs.STRINGS, 1, 200)),
  CLONE(() -> Inputs.INTS.clone()),
  BOXING(() -> Inputs.number),
  MAP(
      () -> {
        Inputs.MAP.clear();
        return Inputs.MAP.put("key", "value");
      }),
  REFLECTIVE_ARRAY(() -> Array.newInstance(String.class, 200)),
  REFLECTIVE_OBJECT(Inputs::construct),
  LAMBDA(() -> Inputs.capture(Inputs.number));

  final Supplier<Object> call;

  HiddenAllocation(Supplier<Object> call) {
    this.call = call;
  }

  private static final class Inputs {
    static final int[] INTS = new int[256];
    static final String[] STRINGS = new String[256];
    static final char[] WIDE = "\u20ac".repeat(256).toCharArray();
    static final StringBuilder BUILDER = new StringBuilder();
    static final Map<String, String> MAP = new HashMap<>();
    static final Constructor<?> CONSTRUCTOR = Object.class.getConstructors()[0];
    static String text = "x".repeat(512);
    static long number = 123_456;

    static Object construct() {
      try {
        return CONSTRUCTOR.newInstance((Object[]) null);
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }

    static Supplier<Object> capture(long value) {
      return () -> value;
    }
  }
}
