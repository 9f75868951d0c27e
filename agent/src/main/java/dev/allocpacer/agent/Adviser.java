package dev.allocpacer.agent;

import dev.allocpacer.advice.RouteAdvice;
import dev.allocpacer.config.Glob;
import dev.allocpacer.config.Limit;
import dev.allocpacer.config.Settings;
import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.hook.AllocPacerHook;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The thread that waits for a framework with routes, and gives it advice once the application has
 * started. Loading Byte Buddy takes a processor for some tenths of a second.
 */
final class Adviser extends OwnThread {
  private static final long POLL_NANOS = 25_000_000;

  /** A thread that is starting an application runs for more than this share of the time. */
  private static final double BUSY_SHARE = 0.05;

  /** A main thread that stays busy is past its start when it has loaded no class for so long. */
  private static final int QUIET_POLLS = 40;

  /** Some applications never stop loading classes. */
  private static final long MAX_START_NANOS = 120_000_000_000L;

  /** The metaspace that Byte Buddy's classes take. */
  private static final long BYTE_BUDDY_BYTES = 5 << 20;

  private static final Duration ROOM_PATIENCE = Duration.ofMillis(500);

  private final RouteAdvice advice;
  private final @Nullable Thread starting;
  private volatile boolean stopped;

  /** Takes the thread whose start of the application is to be waited for, if any. */
  Adviser(RouteAdvice advice, @Nullable Thread starting) {
    super("routes");
    this.advice = advice;
    this.starting = starting;
  }

  /** Whoever has a rule for a route wants it to hold for the first requests too. */
  static boolean goesByRoutes(Settings settings) {
    List<Glob> globs = new ArrayList<>(settings.protect());
    globs.addAll(settings.abort());
    for (Limit limit : settings.limits()) {
      globs.add(limit.names());
    }
    for (Glob glob : globs) {
      if (glob.pattern().contains("/")) {
        return true;
      }
    }
    return !settings.shed().isEmpty();
  }

  @Override
  void work() {
    while (!stopped && !tryToWatch()) {
      FreeMemory.pause(ROOM_PATIENCE.toNanos());
    }
    while (!stopped && !advice.hasSeenFramework()) {
      FreeMemory.pause(Long.MAX_VALUE);
    }
    if (starting != null) {
      awaitStartUp(starting);
    }
    // A class of Byte Buddy's that fails to initialise in a full heap would be lost for good.
    while (!stopped && !awaitRoom()) {
      FreeMemory.pause(ROOM_PATIENCE.toNanos());
    }
    if (!stopped) {
      advice.begin();
    }
  }

  private static boolean awaitRoom() {
    FreeMemory memory = FreeMemory.ofThisJvm();
    return memory.hasMetaspaceFor(BYTE_BUDDY_BYTES) && memory.awaitRoom(ROOM_PATIENCE);
  }

  private boolean tryToWatch() {
    try {
      if (!FreeMemory.ofThisJvm().awaitLastingRoom(ROOM_PATIENCE)) {
        return false;
      }
      advice.watch();
      return true;
    } catch (OutOfMemoryError overtaken) {
      // Watching adds the transformer, which must not be there twice.
      advice.remove();
      return false;
    }
  }

  private void awaitStartUp(Thread main) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();
    long id = AllocPacerHook.idOf(main);
    long startNanos = System.nanoTime();
    int idlePolls = 0;
    int quietPolls = 0;
    while (!stopped
        && main.isAlive()
        && idlePolls < 2
        && quietPolls < QUIET_POLLS
        && System.nanoTime() - startNanos < MAX_START_NANOS) {
      long cpuNanos = threads.getThreadCpuTime(id);
      long loaded = classes.getTotalLoadedClassCount();
      FreeMemory.pause(POLL_NANOS);
      boolean idle = threads.getThreadCpuTime(id) - cpuNanos < BUSY_SHARE * POLL_NANOS;
      idlePolls = idle ? idlePolls + 1 : 0;
      quietPolls = classes.getTotalLoadedClassCount() == loaded ? quietPolls + 1 : 0;
    }
  }

  @Override
  void failed(Throwable fault) {
    advice.failed(fault);
  }

  /** Ends this thread, and takes the advice out again. Waits for as long as the heap is full. */
  void remove() {
    stopped = true;
    LockSupport.unpark(this);
    while (true) {
      try {
        join();
        advice.remove();
        return;
      } catch (InterruptedException | OutOfMemoryError passing) {
        FreeMemory.pause(POLL_NANOS);
      }
    }
  }
}
