package dev.allocpacer.it.pacing;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.allocpacer.Pacing;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Outcome;
import dev.allocpacer.it.safety.InAgentsJvm;
import dev.allocpacer.it.workload.Node;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Scanner;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/**
 * A service for a heap of 256 MB, with one light thread and two batch threads. The batch threads do
 * what the last line of input says: {@code promote} replaces cached data flat out, {@code direct}
 * drops direct buffers, and {@code rest} does nothing. The line {@code exit} ends the program.
 *
 * <p>It prints G1's periodic flags whenever they change, and each of its events the first time.
 */
public final class BatchService {
  /** The event that a batch thread has waited while it promoted. */
  static final String WAITED = "waited";

  /** The event that {@link Pacing#pressure} was above 0. */
  static final String PRESSURE = "pressure";

  /** The event that a batch thread caught an {@link OutOfMemoryError}. */
  static final String ERROR = "error";

  private static final long MILLI = 1_000_000;
  private static final Node[] cache = new Node[(80 << 20) / Node.APPROXIMATE_ENTRY_BYTES];
  private static final Set<String> events = ConcurrentHashMap.newKeySet();
  private static volatile String order = "rest";
  private static volatile Object sink;

  private BatchService() {}

  /** Starts this service with the agent, and returns once its cache is filled. */
  static Child start(Fork fork, String... options) {
    Child jvm = fork.heap("256m").gcLog().agentWithReport(options).main(BatchService.class).start();
    jvm.awaitLine("flags=");
    return jvm;
  }

  static Outcome exit(Child jvm) {
    jvm.send("exit");
    return jvm.await().succeeded();
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    Arrays.setAll(cache, i -> Node.newEntry());
    InAgentsJvm.awaitAgent();
    List<Thread> threads =
        List.of(
            new Thread(BatchService::runBatch, "batch-0"),
            new Thread(BatchService::runBatch, "batch-1"),
            new Thread(BatchService::serveRequests, "request-0"));
    threads.forEach(Thread::start);
    Scanner input = new Scanner(System.in);
    while (!order.equals("exit")) {
      order = input.nextLine();
    }
    // The report has a wait only once it has ended.
    for (Thread thread : threads) {
      thread.join();
    }
  }

  private static void runBatch() {
    while (!order.equals("exit")) {
      try {
        switch (order) {
          case "promote" -> promote();
          case "direct" -> {
            sink = ByteBuffer.allocateDirect(128 << 10);
            LockSupport.parkNanos(MILLI);
          }
          default -> LockSupport.parkNanos(10 * MILLI);
        }
      } catch (OutOfMemoryError e) {
        note(ERROR);
      }
    }
  }

  private static void promote() {
    long parks = InAgentsJvm.parks();
    Node[] recent = new Node[8];
    for (int i = 0; i < 100 && order.equals("promote"); i++) {
      Arrays.setAll(recent, unused -> Node.newEntry());
      cache[ThreadLocalRandom.current().nextInt(cache.length)] = recent[0];
    }
    if (InAgentsJvm.parks() > parks) {
      note(WAITED);
    }
  }

  private static void serveRequests() {
    HotSpotDiagnosticMXBean flags =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    String shown = "";
    while (!order.equals("exit")) {
      sink = Node.newEntry();
      String now =
          flags.getVMOption("G1PeriodicGCInterval").getValue()
              + " "
              + flags.getVMOption("G1PeriodicGCSystemLoadThreshold").getValue();
      if (!now.equals(shown)) {
        shown = now;
        System.out.println("flags=" + now);
      }
      if (Pacing.pressure() > 0) {
        note(PRESSURE);
      }
      LockSupport.parkNanos(2 * MILLI);
    }
  }

  private static void note(String event) {
    if (events.add(event)) {
      System.out.println(event);
    }
  }
}
