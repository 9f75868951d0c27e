package dev.allocpacer.rewrite;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Defines the hook's classes in {@code java.lang}, the one package that every class loader and
 * module can see without a change to the boot class path.
 */
public final class HookInjection {
  /**
   * Each class comes after those it needs. A JVM keeps a class for good, so packaging gives the
   * hook and its runtime a number, which a release that changes either must raise.
   */
  private static final List<String> CLASSES =
      List.of("AllocPacerRuntime2", "AllocPacerBridge", "AllocPacerHook2");

  private HookInjection() {}

  /**
   * Defines whichever classes an earlier attach has not, and opens what the agent needs of {@code
   * java.base} to the agent's own loader. Call it before using any class that mentions the hook.
   */
  public static void ensure(Instrumentation instrumentation) {
    Module base = Object.class.getModule();
    Set<Module> agent = Set.of(HookInjection.class.getModule());
    instrumentation.redefineModule(
        base,
        Set.of(),
        Map.of(),
        Map.of(
            "java.lang",
            agent,
            "java.util.concurrent",
            agent,
            "java.util.concurrent.locks",
            agent,
            "java.util.stream",
            agent,
            "jdk.internal.perf",
            agent),
        Set.of(),
        Map.of());
    try {
      MethodHandles.Lookup javaLang =
          MethodHandles.privateLookupIn(Object.class, MethodHandles.lookup());
      for (String name : CLASSES) {
        Class<?> present = Class.forName(base, "java.lang.".concat(name));
        javaLang.ensureInitialized(present != null ? present : javaLang.defineClass(read(name)));
      }
    } catch (IOException | IllegalAccessException e) {
      throw new IllegalStateException("cannot define the hook in java.lang", e);
    }
  }

  private static byte[] read(String name) throws IOException {
    String file = "/java/lang/".concat(name).concat(".class");
    try (InputStream in = HookInjection.class.getResourceAsStream(file)) {
      return Objects.requireNonNull(in, file).readAllBytes();
    }
  }
}
