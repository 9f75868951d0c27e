package dev.allocpacer.rewrite.demand;

import dev.allocpacer.rewrite.bytecode.MethodName;
import dev.allocpacer.rewrite.bytecode.MethodScan;
import dev.allocpacer.rewrite.loading.LoadedClasses;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Scans methods in their class files, and remembers the latest. Searches come back to the same
 * methods, and reading a file makes tens of kilobytes of garbage in a heap that is short already.
 */
final class MethodScans {
  /** About what two searches look at. */
  private static final int KEPT = 512;

  private final boolean jdkHasHooks;
  private final Map<MethodName, MethodScan> known = new LinkedHashMap<>(16, 0.75f, true);

  private String lastType = "";
  private byte @Nullable [] lastFile;

  MethodScans(boolean jdkHasHooks) {
    this.jdkHasHooks = jdkHasHooks;
  }

  /** Methods of one class share a reading of its file if they are asked for in a row. */
  MethodScan of(Class<?> type, MethodName method) {
    MethodScan scan = known.get(method);
    if (scan == null) {
      scan = read(type, method);
      if (known.size() == KEPT) {
        known.remove(known.keySet().iterator().next());
      }
      known.put(method, scan);
    }
    return scan;
  }

  /** A generated class has no file to read, and is taken to allocate. */
  private MethodScan read(Class<?> type, MethodName method) {
    try {
      if (!lastType.equals(method.type())) {
        lastFile = fileOf(type);
        lastType = method.type();
      }
      if (lastFile != null) {
        return MethodScan.of(lastFile, method.method(), jdkHasHooks);
      }
    } catch (IOException | RuntimeException | LinkageError unreadable) {
      // The transformer says so if the class's own bytes are no better.
    }
    return new MethodScan(true, Set.of());
  }

  private static byte @Nullable [] fileOf(Class<?> type) throws IOException {
    String file = "/".concat(LoadedClasses.internalName(type)).concat(".class");
    try (InputStream in = type.getResourceAsStream(file)) {
      return in == null ? null : in.readAllBytes();
    }
  }
}
