package dev.allocpacer.leak;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the line on which the calling thread allocates. */
final class AllocatingFrame {
  private AllocatingFrame() {}

  /**
   * Returns the innermost frame of the application's own, or else the first outside the JDK. The
   * stack is read at once, because one that is kept loses its lines when a class is retransformed.
   */
  static @Nullable String describe(Predicate<String> isOwn) {
    StackTraceElement found = null;
    boolean pastProbe = false;
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String module = frame.getModuleName();
      boolean jdk = module != null && (module.startsWith("java.") || module.startsWith("jdk."));
      if (isOwn.test(frame.getClassName())) {
        found = frame;
        break;
      } else if (pastProbe && found == null && !jdk) {
        found = frame;
      }
      pastProbe |= frame.getClassName().endsWith("AllocPacerProbe");
    }
    return found == null
        ? null
        : new StackTraceElement(
                found.getClassName(),
                found.getMethodName(),
                found.getFileName(),
                found.getLineNumber())
            .toString();
  }
}
