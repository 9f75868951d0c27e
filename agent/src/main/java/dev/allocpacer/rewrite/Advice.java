package dev.allocpacer.rewrite;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;

/** Hooks in chosen methods that tell the pacer of something other than an allocation. */
enum Advice {
  TASK,

  /** A task whose request is the method's first argument. */
  REQUEST,

  /** A method that ends one task and returns the next. */
  NEXT_TASK,

  /** The end of a virtual thread's only task. */
  LAST_TASK,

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
          case "doExec", "runJob" -> TASK;
          case "getTask" -> descriptor.equals("()Ljava/lang/Runnable;") ? NEXT_TASK : null;
          case "handle" -> descriptor.startsWith("(L") ? REQUEST : null;
          case "service" -> descriptor.contains("/servlet/ServletRequest;") ? REQUEST : null;
          case "runWith" -> LAST_TASK;
          case "setExclusiveOwnerThread", "tryAcquireShared", "tryReadLock" -> LOCK;
          case "exit" -> THREAD_EXIT;
          case "<init>" -> NEW_REGISTRY;
          case "getMeters", "forEachMeter", "getOrCreateMeter", "scrape" -> USED_REGISTRY;
          default -> null;
        };
    return wanted != null && (wanted == this || wanted.family() == this) ? wanted : null;
  }

  /** Returns the advice of the classes whose methods may get this one. */
  private Advice family() {
    return switch (this) {
      case REQUEST, NEXT_TASK -> TASK;
      case LAST_TASK -> THREAD_EXIT;
      case USED_REGISTRY -> NEW_REGISTRY;
      default -> this;
    };
  }

  /** Returns the nearest advice that a hook without {@code taskStart} can take. */
  Advice withoutTaskStart() {
    return family() == TASK ? TASK : this;
  }

  void atEntry(Edits edits, HookCalls calls) {
    if (this == NEW_REGISTRY || this == LAST_TASK) {
      return;
    }
    edits.afterInstructionEndingAt(0);
    switch (this) {
      case TASK, NEXT_TASK -> calls.call(HookMethod.TASK_BOUNDARY, 0);
      case REQUEST -> calls.withFirstArgument(HookMethod.TASK_START);
      case LOCK -> calls.withThis(HookMethod.LOCKING);
      case DIRECT_MEMORY -> calls.withLong(HookMethod.RESERVE_DIRECT, CAPACITY_LOCAL);
      case THREAD_EXIT -> calls.call(HookMethod.THREAD_EXIT, 0);
      default -> calls.withThis(HookMethod.METER_REGISTRY);
    }
  }

  void atReturn(int position, Edits edits, HookCalls calls) {
    if (this == TASK || this == REQUEST || this == LAST_TASK) {
      edits.beforeInstructionAt(position);
      calls.call(HookMethod.TASK_BOUNDARY, 0);
    } else if (this == NEXT_TASK) {
      edits.beforeInstructionAt(position);
      calls.withResult(HookMethod.TASK_START);
    } else if (this == NEW_REGISTRY) {
      edits.beforeInstructionAt(position);
      calls.withThis(HookMethod.METER_REGISTRY);
    }
  }
}
