package dev.allocpacer.it.soak;

import dev.allocpacer.it.workload.Node;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Class loaders that are used briefly and then dropped, as when an application is redeployed. */
final class Plugins {
  private static final int ENTRIES_PER_USE = 2000;

  private final URL[] classPath;
  private final Queue<WeakReference<ClassLoader>> loaders = new ConcurrentLinkedQueue<>();
  private final AtomicLong made = new AtomicLong();

  /** The class path has {@link Node} and Micrometer. */
  Plugins(String... entries) throws MalformedURLException {
    classPath = new URL[entries.length];
    for (int i = 0; i < entries.length; i++) {
      classPath[i] = Path.of(entries[i]).toUri().toURL();
    }
  }

  URLClassLoader open() {
    URLClassLoader loader = new URLClassLoader(classPath, ClassLoader.getPlatformClassLoader());
    loaders.add(new WeakReference<>(loader));
    made.incrementAndGet();
    return loader;
  }

  /** Allocates in a fresh copy of a class, so that the agent rewrites it and samples its frames. */
  void allocateInNewLoader() {
    try (URLClassLoader loader = open()) {
      Method newEntry = loader.loadClass(Node.class.getName()).getMethod("newEntry");
      Object[] entries = new Object[ENTRIES_PER_USE];
      for (int i = 0; i < entries.length; i++) {
        entries[i] = newEntry.invoke(null);
      }
    } catch (IOException | ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns a registry in use, which the agent will fill with meters and nobody will close. */
  static Object newRegistry(ClassLoader loader) throws ReflectiveOperationException {
    Class<?> type = loader.loadClass("io.micrometer.core.instrument.simple.SimpleMeterRegistry");
    Object registry = type.getConstructor().newInstance();
    type.getMethod("counter", String.class, String[].class)
        .invoke(registry, "rounds", new String[0]);
    return registry;
  }

  long made() {
    return made.get();
  }

  long alive() {
    loaders.removeIf(loader -> loader.refersTo(null));
    return loaders.size();
  }
}
