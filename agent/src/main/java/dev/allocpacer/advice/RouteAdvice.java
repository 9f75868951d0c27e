package dev.allocpacer.advice;

import dev.allocpacer.config.Glob;
import dev.allocpacer.frameworks.RouteSite;
import dev.allocpacer.frameworks.RouteSites;
import dev.allocpacer.log.Log;
import dev.allocpacer.rewrite.Hooks;
import dev.allocpacer.rewrite.loading.AllClasses;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Watches for the classes that have route sites, and advises them once it is told to begin. One
 * background thread calls {@link #watch} and then {@link #begin}.
 */
public final class RouteAdvice implements ClassFileTransformer {
  /** A class that passed the transformer just before it began is not yet among the loaded ones. */
  private static final long DEFINING_NANOS = 200_000_000;

  private final Instrumentation instrumentation;
  private final Hooks hooks;
  private final Log log;
  private final Set<String> owners = new HashSet<>();
  private volatile @Nullable Thread watcher;
  private volatile boolean frameworkSeen;
  private volatile @Nullable Weaver weaver;

  /** Takes the dotted names of classes to leave alone. */
  public RouteAdvice(Instrumentation instrumentation, Hooks hooks, List<Glob> excluded, Log log) {
    this.instrumentation = instrumentation;
    this.hooks = hooks;
    this.log = log;
    for (RouteSite site : RouteSites.ALL) {
      owners.add(site.owner());
    }
    for (Glob glob : excluded) {
      owners.removeIf(owner -> glob.matches(owner.replace('/', '.')));
    }
  }

  /** From now on the calling thread is unparked when a framework appears. */
  public void watch() {
    watcher = Thread.currentThread();
    instrumentation.addTransformer(this, true);
    noticeLoaded();
    if (!frameworkSeen) {
      awaitDefinitions();
      noticeLoaded();
    }
  }

  private void noticeLoaded() {
    for (Class<?> type : AllClasses.of(instrumentation)) {
      notice(type.getName().replace('.', '/'));
    }
  }

  /** Sleeps on when it is unparked, as by a framework that has been noticed. */
  private static void awaitDefinitions() {
    long dueNanos = System.nanoTime() + DEFINING_NANOS;
    while (dueNanos - System.nanoTime() > 0) {
      LockSupport.parkNanos(dueNanos - System.nanoTime());
    }
  }

  public boolean hasSeenFramework() {
    return frameworkSeen;
  }

  private void notice(String name) {
    if (!frameworkSeen && (owners.contains(name) || RouteSites.HERALDS.contains(name))) {
      frameworkSeen = true;
      LockSupport.unpark(watcher);
    }
  }

  /** Loads Byte Buddy, and advises the classes that are loaded and all that follow. */
  public void begin() {
    weaver = new Weaver();
    List<Class<?>> first = loadedOwners();
    hooks.retransform(first);
    awaitDefinitions();
    List<Class<?>> late = loadedOwners();
    late.removeAll(first);
    hooks.retransform(late);
    log.debug("reading routes");
  }

  /** Takes what ended the background thread. Pacing goes on. */
  public void failed(Throwable fault) {
    log.warn("cannot read routes (" + fault + "); tasks go by their pools' names");
  }

  /** Gives the classes their own code back. After an error it may be called again. */
  public void remove() {
    instrumentation.removeTransformer(this);
    if (weaver != null) {
      hooks.retransform(loadedOwners());
    }
  }

  private List<Class<?>> loadedOwners() {
    List<Class<?>> classes = new ArrayList<>();
    for (Class<?> type : AllClasses.of(instrumentation)) {
      if (owners.contains(type.getName().replace('.', '/'))) {
        classes.add(type);
      }
    }
    return classes;
  }

  @Override
  public byte @Nullable [] transform(
      @Nullable Module module,
      @Nullable ClassLoader loader,
      @Nullable String name,
      @Nullable Class<?> redefined,
      @Nullable ProtectionDomain domain,
      byte[] classFile) {
    Weaver ready = weaver;
    if (name == null) {
      return null;
    }
    notice(name);
    if (ready == null || !owners.contains(name)) {
      return null;
    }
    try {
      byte[] advised = ready.weave(loader, name, classFile);
      log.debug("routes are read in " + name);
      return advised;
    } catch (RuntimeException | LinkageError unknownVersion) {
      log.debug("no routes are read in " + name + ": " + unknownVersion);
      return null;
    }
  }
}
