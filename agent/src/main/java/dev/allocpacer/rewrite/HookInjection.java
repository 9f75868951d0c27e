package dev.allocpacer.rewrite;

import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Defines the hook's classes in {@code java.lang}, the one package that every class loader and
 * module can see without a change to the boot class path.
 */
public final class HookInjection {
  /**
   * Each class comes after those it needs. A JVM keeps a class for good, so packaging gives the
   * hook, its gate and its runtime a number, which a release that changes any must raise.
   */
  private static final List<String> CLASSES =
      List.of("AllocPacerRuntime3", "AllocPacerBridge", "AllocPacerHook3", "AllocPacerGate3");

  private static final List<String> OPENED_IN_BASE =
      List.of(
          "java.lang",
          "java.util.concurrent",
          "java.util.concurrent.locks",
          "java.util.stream",
          "jdk.internal.perf",
          "jdk.internal.vm");

  private HookInjection() {}

  /**
   * Defines whichever classes an earlier attach has not, and opens what the agent needs of the JDK
   * to the agent's own loader. Call it before using any class that mentions the hook.
   */
  public static void ensure(Instrumentation instrumentation) {
    Module base = Object.class.getModule();
    open(instrumentation, base, OPENED_IN_BASE);
    Optional<Module> management = ModuleLayer.boot().findModule("jdk.management");
    if (management.isPresent()) {
      open(instrumentation, management.get(), List.of("com.sun.management.internal"));
    }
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

  private static void open(Instrumentation instrumentation, Module module, List<String> packages) {
    Map<String, Set<Module>> opens = new HashMap<>();
    for (String name : packages) {
      if (module.getPackages().contains(name)) {
        opens.put(name, Set.of(HookInjection.class.getModule()));
      }
    }
    instrumentation.redefineModule(module, Set.of(), Map.of(), opens, Set.of(), Map.of());
  }

  private static byte[] read(String name) throws IOException {
    String file = "/java/lang/".concat(name).concat(".class");
    try (InputStream in = HookInjection.class.getResourceAsStream(file)) {
      return Objects.requireNonNull(in, file).readAllBytes();
    }
  }
}
