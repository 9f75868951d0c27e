package dev.allocpacer.rewrite;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the classes without hooks that sampled methods allocate in. It reads their files first,
 * because retransforming a class discards compiled code even if nothing changes.
 */
final class Allocators {
  /** Keeps a batch's pause short. If more are needed, the next samples show it. */
  private static final int MAX_CLASSES = 16;

  /** A stack seldom shows a small method, which has no safepoint. This far below it is searched. */
  private static final int CALL_DEPTH = 4;

  private static final int MAX_METHODS_AT_A_DEPTH = 48;

  private final LoadedClasses loaded;
  private final Selection selection;
  private final boolean jdkHasHooks;

  /** Methods that need no hook, and those below which nothing does. */
  private final NameSet settled = new NameSet();

  private final NameSet settledBelow = new NameSet();

  Allocators(LoadedClasses loaded, Selection selection, boolean jdkHasHooks) {
    this.loaded = loaded;
    this.selection = selection;
    this.jdkHasHooks = jdkHasHooks;
  }

  /** Returns the classes of those methods that allocate, or else of the nearest that they call. */
  List<Class<?>> in(Set<MethodName> sampled) {
    Set<Class<?>> found = new LinkedHashSet<>();
    examine(without(settled, sampled), found);
    Set<MethodName> roots = without(settledBelow, sampled);
    Set<MethodName> seen = new HashSet<>();
    Set<MethodName> level = roots;
    for (int depth = 0; depth <= CALL_DEPTH && found.isEmpty() && !level.isEmpty(); depth++) {
      seen.addAll(level);
      level = examine(level, found);
      level.removeAll(seen);
    }
    if (found.isEmpty()) {
      for (MethodName root : roots) {
        settledBelow.add(key(root));
      }
    }
    return new ArrayList<>(found);
  }

  /** Adds the classes of those that need hooks, and returns what they all call. */
  private Set<MethodName> examine(Set<MethodName> methods, Set<Class<?>> found) {
    Map<String, List<Class<?>>> classes = new HashMap<>();
    for (MethodName method : methods) {
      classes.put(method.type(), new ArrayList<>());
    }
    loaded.collect(classes);
    Set<MethodName> callees = new LinkedHashSet<>();
    int left = MAX_METHODS_AT_A_DEPTH;
    for (MethodName method : methods) {
      List<Class<?>> namesakes = classes.getOrDefault(method.type(), List.of());
      String name = method.type().replace('.', '/');
      // The user's own classes may be left out and yet call one that is not.
      if (!namesakes.isEmpty() && left-- > 0 && found.size() < MAX_CLASSES) {
        MethodScan scan = scan(namesakes.get(0), name, method.method());
        if (scan.allocates() && selection.isAllowed(name) && !selection.isChosen(name)) {
          found.addAll(namesakes);
        } else {
          settled.add(key(method));
        }
        callees.addAll(scan.callees());
      }
    }
    return callees;
  }

  /** A generated class has no file to read, and is taken to allocate. */
  private MethodScan scan(Class<?> type, String name, String method) {
    try (InputStream in = open(type, name.concat(".class"))) {
      if (in != null) {
        return MethodScan.of(in.readAllBytes(), method, jdkHasHooks);
      }
    } catch (IOException | RuntimeException | LinkageError unreadable) {
      // The transformer says so if the class's own bytes are no better.
    }
    return new MethodScan(true, Set.of());
  }

  private static @Nullable InputStream open(Class<?> type, String file) {
    return type.getResourceAsStream("/".concat(file));
  }

  private static Set<MethodName> without(NameSet known, Set<MethodName> methods) {
    Set<MethodName> rest = new LinkedHashSet<>();
    for (MethodName method : methods) {
      if (!known.mayContain(key(method))) {
        rest.add(method);
      }
    }
    return rest;
  }

  private static String key(MethodName method) {
    return method.type().concat(".").concat(method.method());
  }
}
