package dev.allocpacer.rewrite.loading;

import java.lang.instrument.Instrumentation;

/** Lists the loaded classes. */
public final class AllClasses {
  private AllClasses() {}

  /** Throws {@link OutOfMemoryError} in a full heap, where the JDK returns null instead. */
  public static Class<?>[] of(Instrumentation instrumentation) {
    Class<?>[] classes = instrumentation.getAllLoadedClasses();
    if (classes == null) {
      throw new OutOfMemoryError("no room for the list of classes");
    }
    return classes;
  }
}
