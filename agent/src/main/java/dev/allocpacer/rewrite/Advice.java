package dev.allocpacer.rewrite;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Hooks in chosen methods that tell the pacer of something other than an allocation. */
enum Advice {
  TASK,
  LOCK,
  DIRECT_MEMORY,
  THREAD_EXIT,
  NEW_REGISTRY,

  /** For a registry that was constructed before the agent listened. */
  USED_REGISTRY;

  /** The second argument of {@code Bits.reserveMemory(long size, long capacity)}. */
  private static final int CAPACITY_LOCAL = 2;

  /** Returns the advice for a class's methods, or null if it gets none. */
  static @Nullable Advice ofClass(String owner) {
    return switch (owner) {
      case "java/util/concurrent/ThreadPoolExecutor",
          "java/util/concurrent/ForkJoinTask",
          "org/apache/tomcat/util/threads/ThreadPoolExecutor",
          "org/eclipse/jetty/util/thread/QueuedThreadPool",
          "org/eclipse/jetty/server/Server",
          "javax/servlet/http/HttpServlet",
          "jakarta/servlet/http/HttpServlet" ->
          TASK;
      case "java/util/concurrent/locks/AbstractOwnableSynchronizer",
          "java/util/concurrent/locks/ReentrantReadWriteLock$Sync" ->
          LOCK;
      case "java/nio/Bits" -> DIRECT_MEMORY;
      case "java/lang/Thread" -> THREAD_EXIT;
      case "io/micrometer/core/instrument/MeterRegistry" -> NEW_REGISTRY;
      case "io/micrometer/prometheusmetrics/PrometheusMeterRegistry",
          "io/micrometer/prometheus/PrometheusMeterRegistry" ->
          USED_REGISTRY;
      default -> null;
    };
  }

  /** Given a class's advice, returns that for one of its methods, or null. */
  @Nullable Advice ofMethod(int access, String name, String descriptor) {
    boolean isStatic = (access & Opcodes.ACC_STATIC) != 0;
    if (isStatic) {
      boolean reserves = name.equals("reserveMemory") && descriptor.equals("(JJ)V");
      return this == DIRECT_MEMORY && reserves ? this : null;
    }
    Advice wanted =
        switch (name) {
          case "getTask", "doExec", "runJob", "handle" -> TASK;
          case "service" -> descriptor.contains("/servlet/ServletRequest;") ? TASK : null;
          case "setExclusiveOwnerThread", "tryAcquireShared", "tryReadLock" -> LOCK;
          case "exit" -> THREAD_EXIT;
          case "<init>" -> NEW_REGISTRY;
          case "getMeters", "forEachMeter", "getOrCreateMeter", "scrape" -> USED_REGISTRY;
          default -> null;
        };
    return wanted == this || (wanted == USED_REGISTRY && this == NEW_REGISTRY) ? wanted : null;
  }

  void atEntry(Edits edits, HookCalls calls) {
    if (this == NEW_REGISTRY) {
      return;
    }
    edits.afterInstructionEndingAt(0);
    switch (this) {
      case TASK -> calls.call(HookMethod.TASK_BOUNDARY, 0);
      case LOCK -> calls.withThis(HookMethod.LOCKING);
      case DIRECT_MEMORY -> calls.withLong(HookMethod.RESERVE_DIRECT, CAPACITY_LOCAL);
      case THREAD_EXIT -> calls.call(HookMethod.THREAD_EXIT, 0);
      default -> calls.withThis(HookMethod.METER_REGISTRY);
    }
  }

  void atReturn(int position, Edits edits, HookCalls calls) {
    if (this == TASK) {
      edits.beforeInstructionAt(position);
      calls.call(HookMethod.TASK_BOUNDARY, 0);
    } else if (this == NEW_REGISTRY) {
      edits.beforeInstructionAt(position);
      calls.withThis(HookMethod.METER_REGISTRY);
    }
  }
}
