package dev.allocpacer.rewrite;

import dev.allocpacer.config.Settings;
import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.log.Log;
import dev.allocpacer.snapshot.Rewriting;
import java.io.IOException;
import java.io.InputStream;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.LongConsumer;

/**
 * Puts hooks into a JVM's classes and takes them out again. The order of calls is {@link #install},
 * then in the background {@link #warmUp}, {@link #rewriteCommonest} and {@link #rewriteLoaded}.
 */
public final class Hooks {
  /** Each batch stops the JVM once, for longer the larger it is, and walks all loaded classes. */
  private static final int BATCH_CLASSES = 400;

  /**
   * All the others take a third of a second, which stretches to several once the heap is full.
   * These are also inlined everywhere, so the sooner they change the less compiled code is lost.
   */
  private static final List<String> COMMONEST =
      List.of(
          "java.lang.String",
          "java.lang.StringLatin1",
          "java.lang.StringConcatHelper",
          "java.lang.AbstractStringBuilder",
          "java.lang.Integer",
          "java.lang.Long",
          "java.util.Arrays",
          "java.util.ArrayList",
          "java.util.HashMap");

  private final Instrumentation instrumentation;
  private final Transformer transformer;

  /** Keeps a removal and a batch of rewriting apart. */
  private final Object retransforming = new Object();

  private volatile Class<?>[] loadedBeforeInstall = {};
  private volatile boolean removed;

  /**
   * Prepares the transformer. {@link HookInjection#ensure} must have run.
   *
   * @param rewriteNanos told the time spent on each class, from inside class loading
   */
  public Hooks(
      Instrumentation instrumentation, Settings settings, Log log, LongConsumer rewriteNanos) {
    this.instrumentation = instrumentation;
    ClassFilter filter = new ClassFilter(settings.include(), settings.exclude());
    String hook = AllocPacerHook.class.getName().replace('.', '/');
    ClassRewriter rewriter = new ClassRewriter(hook, filter.hooksJdkAllocators());
    transformer =
        new Transformer(Hooks.class.getClassLoader(), filter, rewriter, log, rewriteNanos);
  }

  /**
   * From now on application classes get hooks as they load. That cannot be put off, because a loop
   * that is already running keeps its old code.
   */
  public void install() {
    instrumentation.addTransformer(transformer, true);
    loadedBeforeInstall = instrumentation.getAllLoadedClasses();
  }

  /** Keeps arming from discarding compiled code. Call it before a runtime connects to the hook. */
  public void warmUp() {
    FlagProfile.record();
  }

  /** Hooks the few JDK classes through which nearly every heavy allocator passes. */
  public void rewriteCommonest() {
    // This class has advice and most kinds of site, so the rewriter loads all that it needs.
    wouldChange(ThreadPoolExecutor.class);
    List<Class<?>> classes = new ArrayList<>();
    for (String name : COMMONEST) {
      Class<?> type = Class.forName(Object.class.getModule(), name);
      if (type != null && isWanted(type)) {
        classes.add(type);
      }
    }
    retransformUnlessRemoved(classes);
  }

  /** Hooks the JDK's other classes, now and as they load, and those that preceded the agent. */
  public void rewriteLoaded() {
    transformer.takeBootClasses();
    List<Class<?>> classes = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (type.getClassLoader() == null
          && isWanted(type)
          && !COMMONEST.contains(type.getName())
          && wouldChange(type)) {
        classes.add(type);
      }
    }
    for (Class<?> type : loadedBeforeInstall) {
      if (type.getClassLoader() != null && isWanted(type)) {
        classes.add(type);
      }
    }
    loadedBeforeInstall = new Class<?>[0];
    retransformUnlessRemoved(classes);
  }

  private void retransformUnlessRemoved(List<Class<?>> classes) {
    for (List<Class<?>> batch : batches(classes)) {
      synchronized (retransforming) {
        if (!removed) {
          retransform(batch);
        }
      }
    }
  }

  /** Gives every class its own code back. Methods that are running keep their hooks, disarmed. */
  public void remove() {
    removed = true;
    synchronized (retransforming) {
      instrumentation.removeTransformer(transformer);
      loadedBeforeInstall = new Class<?>[0];
      List<Class<?>> classes = new ArrayList<>();
      for (Class<?> type : instrumentation.getAllLoadedClasses()) {
        if (transformer.mayHaveChanged(internalName(type)) && isWanted(type)) {
          classes.add(type);
        }
      }
      for (List<Class<?>> batch : batches(classes)) {
        retransform(batch);
      }
    }
  }

  public Rewriting counts() {
    return transformer.counts();
  }

  /**
   * Retransforming a class discards all compiled code that has inlined any of it, even if nothing
   * changes. The boot loader can be asked for a class file first, since it runs no foreign code.
   */
  private boolean wouldChange(Class<?> bootClass) {
    String name = internalName(bootClass);
    try (InputStream in = bootClass.getModule().getResourceAsStream(name.concat(".class"))) {
      return in == null || transformer.wouldChange(name, in.readAllBytes());
    } catch (IOException unreadable) {
      return true;
    }
  }

  private boolean isWanted(Class<?> type) {
    return instrumentation.isModifiableClass(type)
        && transformer.wants(type.getClassLoader(), internalName(type));
  }

  /** The JVM takes a batch whole or not at all, so a refused one is halved to find the culprit. */
  private void retransform(List<Class<?>> batch) {
    try {
      retransformWithHeadroom(batch.toArray(new Class<?>[0]));
    } catch (UnmodifiableClassException | RuntimeException | LinkageError | InternalError e) {
      if (batch.size() > 1) {
        retransform(batch.subList(0, batch.size() / 2));
        retransform(batch.subList(batch.size() / 2, batch.size()));
      } else if (!removed) {
        // Usually a class that cannot be linked or initialised, and so could never run anyway.
        transformer.refused(batch.get(0).getName(), e);
      }
    }
  }

  private void retransformWithHeadroom(Class<?>[] classes) throws UnmodifiableClassException {
    Object headroom = Headroom.reserve();
    try {
      instrumentation.retransformClasses(classes);
    } finally {
      Reference.reachabilityFence(headroom);
    }
  }

  private static List<List<Class<?>>> batches(List<Class<?>> classes) {
    List<List<Class<?>>> batches = new ArrayList<>();
    for (int from = 0; from < classes.size(); from += BATCH_CLASSES) {
      batches.add(classes.subList(from, Math.min(from + BATCH_CLASSES, classes.size())));
    }
    return batches;
  }

  private static String internalName(Class<?> type) {
    return type.getName().replace('.', '/');
  }
}
