package dev.allocpacer.it.workload;

import static dev.allocpacer.it.workload.Traffic.CHURN;
import static dev.allocpacer.it.workload.Traffic.ENTRIES_PER_REQUEST;
import static dev.allocpacer.it.workload.Traffic.REQUESTS_PER_SECOND;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.LongAdder;

/**
 * A service whose light request thread shares a heap with batch threads that allocate flat out. Run
 * it with a heap of 640 MB. Properties: seconds, warmup, liveMb, hogs, churn, rate, onePool.
 */
public final class NoisyNeighbour {
  private static final int SECONDS = Integer.getInteger("seconds", 12);
  private static final int WARMUP_SECONDS = Integer.getInteger("warmup", 3);
  private static final int LIVE_MB = Integer.getInteger("liveMb", 200);
  private static final int HOGS = Integer.getInteger("hogs", 2);

  private static final Node[] cache =
      new Node[LIVE_MB * ((1 << 20) / Node.APPROXIMATE_ENTRY_BYTES)];
  private static final LongAdder batchOperations = new LongAdder();
  private static volatile boolean running = true;

  private NoisyNeighbour() {}

  public static void main(String[] args) {
    Arrays.setAll(cache, i -> Node.newEntry());
    Window window = new Window(batchOperations::sum);
    List<Thread> hogs = new ArrayList<>();
    for (int i = 0; i < HOGS; i++) {
      long seed = i;
      Thread hog =
          new Thread(() -> runBatch(new SplittableRandom(seed)), Traffic.batchThreadName(i));
      hog.setDaemon(true);
      hog.start();
      hogs.add(hog);
    }
    Thread.currentThread().setName(Traffic.requestThreadName());
    serveRequests(WARMUP_SECONDS);

    window.open();
    long[] latencies = serveRequests(SECONDS);
    window.close();
    long hogsAlive = hogs.stream().filter(Thread::isAlive).count();
    running = false;
    window.result(latencies).with("hogs_died", HOGS - hogsAlive).print();
  }

  private static void runBatch(SplittableRandom random) {
    Node[] recent = new Node[64];
    for (long operation = 1; running; operation++) {
      Node entry = Node.newEntry();
      recent[(int) (operation % recent.length)] = entry;
      if (operation % CHURN == 0) {
        cache[random.nextInt(cache.length)] = entry;
      }
      if (operation % 256 == 0) {
        batchOperations.add(256);
      }
    }
  }

  private static long[] serveRequests(int seconds) {
    long[] latencies = new long[seconds * REQUESTS_PER_SECOND];
    Node[] response = new Node[ENTRIES_PER_REQUEST];
    long due = System.nanoTime();
    for (int i = 0; i < latencies.length; i++) {
      due += Schedule.SECOND / REQUESTS_PER_SECOND;
      Schedule.sleepUntil(due);
      Arrays.setAll(response, k -> Node.newEntry());
      latencies[i] = System.nanoTime() - due;
    }
    return latencies;
  }
}
