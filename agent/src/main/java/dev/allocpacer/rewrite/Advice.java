package dev.allocpacer.rewrite;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.MethodVisitor;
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

  MethodVisitor visitor(MethodVisitor next, HookCalls calls) {
    return new Visitor(next, calls, this);
  }

  private static final class Visitor extends MethodVisitor {
    /** The second argument of {@code Bits.reserveMemory(long size, long capacity)}. */
    private static final int CAPACITY_LOCAL = 2;

    private final HookCalls calls;
    private final Advice advice;

    Visitor(MethodVisitor next, HookCalls calls, Advice advice) {
      super(Opcodes.ASM9, next);
      this.calls = calls;
      this.advice = advice;
    }

    @Override
    public void visitCode() {
      super.visitCode();
      switch (advice) {
        case TASK -> calls.plain("taskBoundary");
        case LOCK -> calls.withThis("locking");
        case DIRECT_MEMORY -> calls.withLong("reserveDirect", CAPACITY_LOCAL);
        case THREAD_EXIT -> calls.plain("threadExit");
        case USED_REGISTRY -> calls.withThis("meterRegistry");
        case NEW_REGISTRY -> {}
      }
    }

    @Override
    public void visitInsn(int opcode) {
      boolean returns = opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN;
      if (returns && advice == TASK) {
        calls.plain("taskBoundary");
      } else if (returns && advice == NEW_REGISTRY) {
        calls.withThis("meterRegistry");
      }
      super.visitInsn(opcode);
    }
  }
}
