package dev.allocpacer.it.soak;

import dev.allocpacer.it.workload.VirtualThreads;
import java.io.IOException;
import java.lang.ref.Reference;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ThreadFactory;

/**
 * The JVM under soak. It prints a {@link Checkpoint} after each round, and exits with 1 when any
 * thread fails. Its arguments are the rounds, the milliseconds of one, and the plugins' class path.
 */
public final class SoakApplication {
  /** References, cleaners and the agent's own sweeps each need a collection and a moment. */
  private static final int COLLECTIONS = 3;

  private static final long SETTLE_MILLIS = 400;

  private SoakApplication() {}

  public static void main(String[] args) throws Exception {
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, fault) -> {
          fault.printStackTrace();
          System.exit(1);
        });
    Plugins plugins = new Plugins(Arrays.copyOfRange(args, 2, args.length));
    for (int round = 0; round < Integer.parseInt(args[0]); round++) {
      Duration slowest = runRound(plugins, Duration.ofMillis(Long.parseLong(args[1])));
      for (int i = 0; i < COLLECTIONS; i++) {
        System.gc();
        Thread.sleep(SETTLE_MILLIS);
      }
      System.out.println(Checkpoint.take(plugins, slowest.toMillis()).toLine());
    }
  }

  private static Duration runRound(Plugins plugins, Duration length)
      throws IOException, ReflectiveOperationException, InterruptedException {
    ThreadFactory tasks =
        Runtime.version().feature() >= 21 ? VirtualThreads.factory() : Thread::new;
    try (URLClassLoader loader = plugins.open()) {
      Object registry = Plugins.newRegistry(loader);
      try {
        return new Round(plugins, tasks).run(length);
      } finally {
        Reference.reachabilityFence(registry);
      }
    }
  }
}
