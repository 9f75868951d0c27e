package dev.allocpacer.rewrite;

import dev.allocpacer.config.Settings;
import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.hook.AllocPacerGate;
import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.log.Log;
import dev.allocpacer.rewrite.bytecode.ClassRewriter;
import dev.allocpacer.rewrite.demand.Allocators;
import dev.allocpacer.rewrite.demand.OnDemand;
import dev.allocpacer.rewrite.loading.ClassFilter;
import dev.allocpacer.rewrite.loading.LoadedClasses;
import dev.allocpacer.rewrite.loading.MainClass;
import dev.allocpacer.rewrite.loading.Retransformer;
import dev.allocpacer.rewrite.loading.Selection;
import dev.allocpacer.rewrite.loading.Transformer;
import dev.allocpacer.snapshot.Rewriting;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Puts hooks into a JVM's classes and takes them out again. After {@link #install}, one background
 * thread calls {@link #rewriteFirst}, {@link #rewriteOnDemand} and {@link #remove}. Each of them
 * puts its work off while the heap is full.
 */
public final class Hooks {
  private static final long FULL_HEAP_PAUSE_NANOS = 10_000_000;

  /** Retransforming on demand may take this long at once, and then a twentieth of the time. */
  private static final long REWRITE_BURST_NANOS = 250_000_000;

  private static final int TIME_PER_REWRITING = 20;

  private final Instrumentation instrumentation;
  private final Log log;
  private final String mainClass = MainClass.ofThisJvm();
  private final boolean jdkHasHooks;
  private final Selection selection;
  private final Transformer transformer;
  private final Retransformer retransformer;
  private final LoadedClasses loaded;

  private volatile boolean stopped;

  // The background thread's.
  private @Nullable Allocators allocators;

  /**
   * Prepares the transformer. {@link HookInjection#ensure} must have run.
   *
   * @param rewriteNanos told the time spent on each class, from inside class loading
   */
  public Hooks(
      Instrumentation instrumentation, Settings settings, Log log, LongConsumer rewriteNanos) {
    this.instrumentation = instrumentation;
    this.log = log;
    ClassFilter filter = new ClassFilter(settings.include(), settings.exclude());
    jdkHasHooks = filter.hooksJdkAllocators();
    selection = new Selection(filter, mainClass);
    transformer =
        new Transformer(
            Hooks.class.getClassLoader(),
            selection,
            new ClassRewriter(LoadedClasses.internalName(AllocPacerHook.class), jdkHasHooks),
            new ClassRewriter(LoadedClasses.internalName(AllocPacerGate.class), jdkHasHooks),
            log,
            rewriteNanos);
    retransformer = new Retransformer(instrumentation, transformer);
    loaded = new LoadedClasses(instrumentation, selection, transformer);
  }

  /**
   * From now on the chosen classes get hooks as they load. At a JVM's start, the loaded classes
   * that mark tasks and those of the application get them at once, before any of their loops
   * begins. The JDK's core takes longest and has no such loops, so it is left to {@link
   * #rewriteFirst}.
   */
  public void install(boolean attached) {
    if (attached) {
      selection.skipEarlyClasses();
    }
    instrumentation.addTransformer(retransformer, true);
    if (!attached) {
      hookLoaded(false, loaded.choosePreloaded(mainClass));
    }
    retransformer.waitForRoom();
  }

  /** Keeps arming from discarding compiled code. Call it before a runtime connects to the hook. */
  public void warmUp() {
    FlagProfile.record();
  }

  /** Hooks the JDK's core and the advised classes, unless that is no longer wanted. */
  public void rewriteFirst() {
    while (!stopped) {
      try {
        if (FreeMemory.ofThisJvm().hasRoom()) {
          hookLoaded(true, List.of());
          return;
        }
      } catch (OutOfMemoryError exhausted) {
        // Tried again when there is room.
      }
      FreeMemory.pause(FULL_HEAP_PAUSE_NANOS);
    }
  }

  private void hookLoaded(boolean withCore, List<Class<?>> more) {
    List<Class<?>> classes = loaded.unhooked(withCore);
    classes.addAll(more);
    retransformer.retransform(classes);
    transformer.takeBootClasses();
    // Those that were loaded meanwhile.
    List<Class<?>> late = loaded.unhooked(withCore);
    late.removeAll(classes);
    retransformer.retransform(late);
  }

  /** Returns once {@link #stop} is called and this thread is unparked. Disarmed, it only sleeps. */
  public void rewriteOnDemand() {
    AllocPacerHook.watch(Thread.currentThread());
    OnDemand demand = null;
    long paidOffAt = System.nanoTime();
    while (!stopped) {
      long pauseNanos = FULL_HEAP_PAUSE_NANOS;
      long overdueNanos = paidOffAt - System.nanoTime() - REWRITE_BURST_NANOS * TIME_PER_REWRITING;
      try {
        if (!AllocPacerHook.isArmed()) {
          demand = null;
          pauseNanos = Long.MAX_VALUE;
        } else if (overdueNanos > 0) {
          pauseNanos = overdueNanos;
        } else if (FreeMemory.ofThisJvm().hasRoom()) {
          demand = demand != null ? demand : newDemand();
          pauseNanos = demand.step();
          long now = System.nanoTime();
          paidOffAt =
              now + Math.max(0, paidOffAt - now) + demand.rewriteNanos() * TIME_PER_REWRITING;
        }
      } catch (OutOfMemoryError exhausted) {
        // Tried again when there is room.
      }
      if (!stopped) {
        FreeMemory.pause(pauseNanos);
      }
    }
  }

  private OnDemand newDemand() {
    allocators = allocators != null ? allocators : new Allocators(loaded, selection, jdkHasHooks);
    return new OnDemand(allocators, selection, retransformer, log);
  }

  /** Sends loaded classes through every transformer again. Any thread may call it, at any time. */
  public void retransform(List<Class<?>> classes) {
    retransformer.retransform(classes);
  }

  /** Any thread may call this. No class gets a hook afterwards. */
  public void stop(Thread background) {
    stopped = true;
    transformer.stop();
    AllocPacerHook.watch(null);
    LockSupport.unpark(background);
  }

  /** Gives every class its own code back. Methods that are running keep their hooks, disarmed. */
  public void remove() {
    try {
      while (!restore()) {
        FreeMemory.pause(FULL_HEAP_PAUSE_NANOS);
      }
    } finally {
      instrumentation.removeTransformer(retransformer);
    }
  }

  private boolean restore() {
    try {
      if (!FreeMemory.ofThisJvm().hasRoom()) {
        return false;
      }
      retransformer.retransform(loaded.changed());
      return true;
    } catch (OutOfMemoryError exhausted) {
      return false;
    }
  }

  public Rewriting counts() {
    return transformer.counts();
  }
}
