package dev.allocpacer.rewrite.loading;

import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Searches the loaded classes that can be retransformed and are not the agent's. */
public final class LoadedClasses {
  /** Each is retransformed before {@code main}, at about two milliseconds. */
  private static final int MAX_PRELOADED = 50;

  private final Instrumentation instrumentation;
  private final Selection selection;
  private final Transformer transformer;

  public LoadedClasses(
      Instrumentation instrumentation, Selection selection, Transformer transformer) {
    this.instrumentation = instrumentation;
    this.selection = selection;
    this.transformer = transformer;
  }

  /** Returns the unchanged classes that have advice, and if asked those of the JDK's core. */
  public List<Class<?>> unhooked(boolean withCore) {
    List<Class<?>> classes = new ArrayList<>();
    for (Class<?> type : AllClasses.of(instrumentation)) {
      if (isOrdinary(type)) {
        String name = internalName(type);
        if ((transformer.hasAdvice(name)
                || (withCore && Selection.isCore(name) && selection.choose(name)))
            && !transformer.mayHaveChanged(name)
            && instrumentation.isModifiableClass(type)) {
          classes.add(type);
        }
      }
    }
    return classes;
  }

  /** Chooses among the application's own classes that an AOT cache has loaded, main's first. */
  public List<Class<?>> choosePreloaded(String mainClass) {
    List<Class<?>> own = new ArrayList<>();
    for (Class<?> type : AllClasses.of(instrumentation)) {
      if (!selection.isJdk(type.getClassLoader()) && isOrdinary(type) && !type.isInterface()) {
        String name = internalName(type);
        if (selection.isOwn(name, type.getProtectionDomain()) && selection.isAllowed(name)) {
          own.add(name.startsWith(mainClass) ? 0 : own.size(), type);
        }
      }
    }
    List<Class<?>> chosen = own.subList(0, Math.min(own.size(), MAX_PRELOADED));
    for (Class<?> type : chosen) {
      selection.choose(internalName(type));
    }
    return chosen;
  }

  /** Adds each class to the list for its dotted name, if there is one. */
  public void collect(Map<String, List<Class<?>>> byName) {
    if (byName.isEmpty()) {
      return;
    }
    for (Class<?> type : AllClasses.of(instrumentation)) {
      List<Class<?>> namesakes = isOrdinary(type) ? byName.get(type.getName()) : null;
      if (namesakes != null && instrumentation.isModifiableClass(type)) {
        namesakes.add(type);
      }
    }
  }

  public List<Class<?>> changed() {
    List<Class<?>> classes = new ArrayList<>();
    for (Class<?> type : AllClasses.of(instrumentation)) {
      if (isOrdinary(type)
          && transformer.mayHaveChanged(internalName(type))
          && instrumentation.isModifiableClass(type)) {
        classes.add(type);
      }
    }
    return classes;
  }

  private boolean isOrdinary(Class<?> type) {
    return !type.isArray() && !type.isHidden() && !transformer.isAgents(type.getClassLoader());
  }

  public static String internalName(Class<?> type) {
    return type.getName().replace('.', '/');
  }
}
