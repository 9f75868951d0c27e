package dev.allocpacer.rewrite.demand;

import dev.allocpacer.rewrite.bytecode.MethodName;
import dev.allocpacer.rewrite.bytecode.MethodScan;
import dev.allocpacer.rewrite.loading.LoadedClasses;
import dev.allocpacer.rewrite.loading.NameSet;
import dev.allocpacer.rewrite.loading.Selection;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Finds the classes without hooks that sampled methods allocate in. It reads their files first,
 * because retransforming a class discards compiled code even if nothing changes.
 */
public final class Allocators {
  /** Keeps a batch's pause short. If more are needed, the next samples show it. */
  private static final int MAX_CLASSES = 16;

  /** A stack seldom shows a small method, which has no safepoint. This far below it is searched. */
  private static final int CALL_DEPTH = 4;

  private static final int MAX_METHODS_AT_A_DEPTH = 48;

  private final LoadedClasses loaded;
  private final Selection selection;
  private final MethodScans scans;

  /** Methods that need no hook, and those below which nothing does. */
  private final NameSet settled = new NameSet();

  private final NameSet settledBelow = new NameSet();

  /** Found, but not yet retransformed. They count as chosen, so no search would find them again. */
  private final Set<Class<?>> found = new LinkedHashSet<>();

  public Allocators(LoadedClasses loaded, Selection selection, boolean jdkHasHooks) {
    this.loaded = loaded;
    this.selection = selection;
    scans = new MethodScans(jdkHasHooks);
  }

  /**
   * Returns the classes of those methods that allocate, or else of the nearest that they call. Each
   * is returned again until {@link #noteHooked}, because a full heap may interrupt its rewriting.
   */
  List<Class<?>> in(Set<MethodName> sampled) {
    examine(without(settled, sampled));
    Set<MethodName> roots = without(settledBelow, sampled);
    Set<MethodName> seen = new HashSet<>();
    Set<MethodName> level = roots;
    for (int depth = 0; depth <= CALL_DEPTH && found.isEmpty() && !level.isEmpty(); depth++) {
      seen.addAll(level);
      level = examine(level);
      level.removeAll(seen);
    }
    if (found.isEmpty()) {
      for (MethodName root : roots) {
        settledBelow.add(key(root));
      }
    }
    return new ArrayList<>(found);
  }

  void noteHooked() {
    found.clear();
  }

  /** Adds the classes of those that need hooks, and returns what they all call. */
  private Set<MethodName> examine(Set<MethodName> methods) {
    Map<String, List<Class<?>>> classes = new HashMap<>();
    for (MethodName method : methods) {
      classes.put(method.type(), new ArrayList<>());
    }
    loaded.collect(classes);
    Set<MethodName> callees = new LinkedHashSet<>();
    for (MethodName method : firstByClass(methods, classes)) {
      List<Class<?>> namesakes = classes.getOrDefault(method.type(), List.of());
      String name = method.type().replace('.', '/');
      // The user's own classes may be left out and yet call one that is not.
      if (found.size() < MAX_CLASSES) {
        MethodScan scan = scans.of(namesakes.get(0), method);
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

  /** Returns the first methods whose classes are loaded, with those of each class together. */
  private static List<MethodName> firstByClass(
      Set<MethodName> methods, Map<String, List<Class<?>>> classes) {
    List<MethodName> first = new ArrayList<>();
    for (MethodName method : methods) {
      if (first.size() < MAX_METHODS_AT_A_DEPTH
          && !classes.getOrDefault(method.type(), List.of()).isEmpty()) {
        int at = first.size();
        while (at > 0 && !first.get(at - 1).type().equals(method.type())) {
          at--;
        }
        first.add(at > 0 ? at : first.size(), method);
      }
    }
    return first;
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
