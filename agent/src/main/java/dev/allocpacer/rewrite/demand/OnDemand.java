package dev.allocpacer.rewrite.demand;

import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.log.Log;
import dev.allocpacer.rewrite.bytecode.MethodName;
import dev.allocpacer.rewrite.loading.LoadedClasses;
import dev.allocpacer.rewrite.loading.Retransformer;
import dev.allocpacer.rewrite.loading.Selection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Gives hooks to the classes that heavy threads run, for one stretch in which the hook is armed.
 */
public final class OnDemand {
  /** Between scans: short after arming or a find, and doubling while there is nothing to do. */
  private static final long MIN_PAUSE_NANOS = 10_000_000;

  private static final long MAX_PAUSE_NANOS = 100_000_000;

  /** With thousands of threads, scanning takes no more than this share of a core. */
  private static final int PAUSE_PER_SCAN = 200;

  /** A few threads tell what the others of their kind run. */
  private static final int SAMPLED_THREADS = 3;

  private static final int SAMPLES = 4;
  private static final long BETWEEN_SAMPLES_NANOS = 500_000;

  /** A thread whose stacks show nothing new is left for twice as many scans, up to this many. */
  private static final int MAX_SKIPPED_SCANS = 32;

  private final Allocators allocators;
  private final Selection selection;
  private final Retransformer retransformer;
  private final Log log;
  private final UnseenThreads threads = new UnseenThreads();

  /** By thread id, for those that the last scan found: how many scans in a row gave no class. */
  private Map<Long, Integer> fruitless = Map.of();

  private long pauseNanos = MIN_PAUSE_NANOS / 2;
  private long rewriteNanos;

  public OnDemand(
      Allocators allocators, Selection selection, Retransformer retransformer, Log log) {
    this.allocators = allocators;
    this.selection = selection;
    this.retransformer = retransformer;
    this.log = log;
  }

  /** Scans once and rewrites what that finds. Returns how long to wait before the next time. */
  public long step() {
    List<Class<?>> classes = allocators.in(sample(threads.scan()));
    rewriteNanos = 0;
    if (classes.isEmpty()) {
      pauseNanos = Math.min(2 * pauseNanos, MAX_PAUSE_NANOS);
      return Math.max(pauseNanos, PAUSE_PER_SCAN * threads.scanCpuNanos());
    }
    StringBuilder line = new StringBuilder("a heavy thread's classes get hooks:");
    for (Class<?> type : classes) {
      selection.choose(LoadedClasses.internalName(type));
      line.append(' ').append(type.getName());
    }
    long start = System.nanoTime();
    retransformer.retransform(classes);
    allocators.noteHooked();
    rewriteNanos = System.nanoTime() - start;
    log.debug(line.append(", in ").append(rewriteNanos / 1_000_000).append(" ms").toString());
    // What was allocated before the hooks came says nothing about them.
    threads.scan();
    fruitless = Map.of();
    pauseNanos = MIN_PAUSE_NANOS;
    return pauseNanos;
  }

  /** How long the last step spent retransforming. */
  public long rewriteNanos() {
    return rewriteNanos;
  }

  private Set<MethodName> sample(List<UnseenThreads.Unseen> unseen) {
    Set<MethodName> methods = new LinkedHashSet<>();
    Map<Long, Integer> next = new HashMap<>();
    int left = SAMPLED_THREADS;
    for (UnseenThreads.Unseen one : unseen) {
      long id = AllocPacerHook.idOf(one.thread());
      int scans = fruitless.getOrDefault(id, 0);
      boolean due = Integer.bitCount(scans) <= 1 || scans % MAX_SKIPPED_SCANS == 0;
      boolean sampled = due && left > 0 && sample(one.thread(), methods);
      left -= sampled ? 1 : 0;
      next.put(id, sampled || !due ? scans + 1 : scans);
    }
    fruitless = next;
    return methods;
  }

  /** Returns whether the thread was running. */
  private static boolean sample(Thread thread, Set<MethodName> methods) {
    for (int taken = 0; taken < SAMPLES; taken++) {
      List<MethodName> stack = Stacks.sample(thread);
      if (stack.isEmpty()) {
        return taken > 0;
      }
      methods.addAll(stack);
      FreeMemory.pause(BETWEEN_SAMPLES_NANOS);
    }
    return true;
  }
}
