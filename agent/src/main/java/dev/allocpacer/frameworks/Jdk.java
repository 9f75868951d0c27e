package dev.allocpacer.frameworks;

import dev.allocpacer.frameworks.Framework.Advised;
import dev.allocpacer.frameworks.Framework.Frame;
import java.util.List;

/** The JDK's executors, threads, locks and direct buffers. */
final class Jdk {
  private static final String RUNNABLE = "(Ljava/lang/Runnable;)";
  private static final String FORK_JOIN_POOL = "java/util/concurrent/ForkJoinPool";
  private static final String FUTURE = "java/util/concurrent/CompletableFuture";
  private static final String READ_WRITE = "java/util/concurrent/locks/ReentrantReadWriteLock$Sync";

  static final Framework FRAMEWORK =
      new Framework(
          List.of(
              new Advised(
                  "java/util/concurrent/ThreadPoolExecutor",
                  "getTask",
                  "()Ljava/lang/Runnable;",
                  Event.NEXT_JOB),
              // A worker's first task does not come from getTask.
              new Advised(
                  "java/util/concurrent/ThreadPoolExecutor", "runWorker", "(L", Event.WORKER),
              new Advised("java/util/concurrent/ForkJoinTask", "doExec", "()", Event.PIECE),
              new Advised(
                  "java/util/concurrent/ThreadPoolExecutor", "execute", RUNNABLE, Event.HAND_OVER),
              new Advised(
                  "java/util/concurrent/ScheduledThreadPoolExecutor",
                  "delayedExecute",
                  "(L",
                  Event.HAND_OVER),
              new Advised("java/util/concurrent/ForkJoinTask", "fork", "()", Event.FORK),
              // Submissions pass through the first of these on Java 17, and through the second
              // later.
              new Advised(FORK_JOIN_POOL, "externalSubmit", "(L", Event.HAND_OVER),
              new Advised(FORK_JOIN_POOL, "poolSubmit", "(ZL", Event.HAND_OVER_SECOND),
              new Advised("java/lang/VirtualThread", "start", "(L", Event.START),
              // With two processors or fewer, a future's work gets a new thread before Java 25.
              new Advised(FUTURE + "$ThreadPerTaskExecutor", "execute", RUNNABLE, Event.HAND_OVER),
              new Advised(FUTURE + "$AsyncSupply", "run", "()V", Event.HANDED),
              new Advised(FUTURE + "$AsyncRun", "run", "()V", Event.HANDED),
              new Advised(
                  "java/lang/Thread",
                  "runWith",
                  "(Ljava/lang/Object;Ljava/lang/Runnable;)",
                  Event.THREAD_BODY),
              new Advised("java/lang/Thread", "exit", "()V", Event.THREAD_EXIT),
              new Advised(
                  "java/util/concurrent/locks/AbstractOwnableSynchronizer",
                  "setExclusiveOwnerThread",
                  "(",
                  Event.LOCK),
              new Advised(READ_WRITE, "tryAcquireShared", "(", Event.LOCK),
              new Advised(READ_WRITE, "tryReadLock", "(", Event.LOCK),
              new Advised("java/nio/Bits", "reserveMemory", "(JJ)V", Event.DIRECT_MEMORY)),
          List.of(),
          List.of(
              new Frame("java.awt.EventDispatchThread"),
              new Frame("jdk.internal.net.http.HttpClientImpl$SelectorManager"),
              new Frame("sun.net.httpserver.ServerImpl$Dispatcher")));

  /** Of futures, their stages, the adapters of executors and fork-join, and a new worker. */
  private static final List<String> WRAPPED_IN_TASKS =
      List.of("callable", "task", "runnable", "fn", "firstTask");

  /** A piece of a parallel stream holds the pipeline's last stage, and that holds its function. */
  private static final List<String> WRAPPED_IN_STREAMS =
      List.of("helper", "val$mapper", "val$predicate");

  private Jdk() {}

  /** An image's pixels, and whole files or streams. Growing buffers go through {@code Arrays}. */
  static boolean allocatesLargeArrays(String name) {
    return name.startsWith("java/awt/image/DataBuffer")
        || name.equals("java/io/InputStream")
        || name.equals("java/io/FileInputStream")
        || name.equals("java/nio/file/Files");
  }

  static boolean holdsWrappedWork(String type, String field) {
    return (type.startsWith("java.util.concurrent.") && WRAPPED_IN_TASKS.contains(field))
        || (type.startsWith("java.util.stream.") && WRAPPED_IN_STREAMS.contains(field));
  }
}
