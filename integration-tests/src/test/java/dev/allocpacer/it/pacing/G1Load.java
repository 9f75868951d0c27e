package dev.allocpacer.it.pacing;

import com.sun.management.HotSpotDiagnosticMXBean;
import dev.allocpacer.it.workload.Node;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A service for a heap of 256 MB whose batch threads do what the last line of input says: promote,
 * direct or rest. It prints G1's periodic flags whenever they change, and its errors at the end.
 */
public final class G1Load {
  private static final long MILLI = 1_000_000;
  private static final Node[] cache = new Node[(80 << 20) / Node.APPROXIMATE_ENTRY_BYTES];
  private static final AtomicInteger errors = new AtomicInteger();
  private static volatile String order = "rest";

  @SuppressWarnings("UnusedVariable") // It lets results escape, so that they are really allocated.
  private static volatile @Nullable Object sink;

  private G1Load() {}

  public static void main(String[] args) throws IOException {
    Arrays.setAll(cache, i -> Node.newEntry());
    start("batch-0", G1Load::runBatch);
    start("batch-1", G1Load::runBatch);
    start("request-0", G1Load::serveRequests);
    BufferedReader input =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = input.readLine(); !"exit".equals(line); line = input.readLine()) {
      order = line;
    }
    System.out.println("{\"errors\":" + errors + "}");
  }

  private static void start(String name, Runnable work) {
    Thread thread = new Thread(work, name);
    thread.setDaemon(true);
    thread.start();
  }

  private static void runBatch() {
    Node[] recent = new Node[8];
    while (true) {
      try {
        switch (order) {
          case "promote" -> {
            Arrays.setAll(recent, i -> Node.newEntry());
            cache[ThreadLocalRandom.current().nextInt(cache.length)] = recent[0];
          }
          case "direct" -> {
            sink = ByteBuffer.allocateDirect(128 << 10);
            LockSupport.parkNanos(MILLI);
          }
          default -> LockSupport.parkNanos(10 * MILLI);
        }
      } catch (OutOfMemoryError e) {
        errors.incrementAndGet();
      }
    }
  }

  private static void serveRequests() {
    HotSpotDiagnosticMXBean flags =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    String shown = "";
    while (true) {
      sink = Node.newEntry();
      String now =
          flags.getVMOption("G1PeriodicGCInterval").getValue()
              + " "
              + flags.getVMOption("G1PeriodicGCSystemLoadThreshold").getValue();
      if (!now.equals(shown)) {
        shown = now;
        System.out.println("flags=" + now);
      }
      LockSupport.parkNanos(2 * MILLI);
    }
  }
}
