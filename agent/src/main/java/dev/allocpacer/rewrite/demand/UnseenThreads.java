package dev.allocpacer.rewrite.demand;

import com.sun.management.ThreadMXBean;
import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.threads.OwnThreads;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;

/**
 * Finds the threads that allocate much and seldom reach a hook, by comparing the JVM's counters
 * with what the sites have counted. It serves for one stretch in which the hook is armed.
 */
final class UnseenThreads {
  /** Less than this between two scans is not heavy, and too little to judge the sites by. */
  private static final long MIN_BYTES = 512 << 10;

  /** A platform thread's sites only say when to read its counter, so a few are enough. */
  private static final int PLATFORM_BYTES_PER_COUNTED = 16;

  /** A virtual thread has no counter of its own. */
  private static final int VIRTUAL_BYTES_PER_COUNTED = 2;

  private final ThreadMXBean bean = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  private final ThreadGroup root = OwnThreads.rootGroup();

  // As of the last scan: by the hook's stripe, and by thread id.
  private final long[] counted = new long[AllocPacerHook.STRIPES];
  private Map<Long, Long> allocated = Map.of();

  private long scanCpuNanos;

  /** A platform thread, which may be a carrier, and what it allocated since the last scan. */
  record Unseen(Thread thread, long bytes) implements Comparable<Unseen> {
    @Override
    public int compareTo(Unseen other) {
      return Long.compare(other.bytes, bytes);
    }
  }

  /** Returns them heaviest first. The first scan finds none. */
  List<Unseen> scan() {
    long start = bean.getCurrentThreadCpuTime();
    Thread[] threads = new Thread[bean.getThreadCount() + 16];
    threads = Arrays.copyOf(threads, root.enumerate(threads));
    long[] ids = new long[threads.length];
    for (int i = 0; i < ids.length; i++) {
      ids[i] = AllocPacerHook.idOf(threads[i]);
    }
    long[] counters = bean.getThreadAllocatedBytes(ids);
    long[] gains = countedSinceLastScan();
    Map<Long, Long> now = new HashMap<>();
    List<Unseen> heavy = new ArrayList<>();
    for (int i = 0; i < ids.length; i++) {
      now.put(ids[i], counters[i]);
      // All that a new thread has allocated is recent.
      long bytes = allocated.isEmpty() ? 0 : counters[i] - allocated.getOrDefault(ids[i], 0L);
      if (bytes >= MIN_BYTES && !threads[i].getName().startsWith(OwnThreads.PREFIX)) {
        heavy.add(new Unseen(threads[i], bytes));
      }
    }
    allocated = now;
    List<Unseen> unseen = unseenAmong(heavy, gains);
    scanCpuNanos = bean.getCurrentThreadCpuTime() - start;
    return unseen;
  }

  /** The processor time that the last scan took. */
  long scanCpuNanos() {
    return scanCpuNanos;
  }

  private long[] countedSinceLastScan() {
    long[] gains = new long[counted.length];
    for (int stripe = 0; stripe < counted.length; stripe++) {
      long total = AllocPacerHook.countedBytes(stripe);
      gains[stripe] = Math.max(0, total - counted[stripe]);
      counted[stripe] = total;
    }
    return gains;
  }

  /** Virtual threads come and go, so their carriers are judged together, by all other stripes. */
  static List<Unseen> unseenAmong(List<Unseen> heavy, long[] gains) {
    long virtualCounted = 0;
    for (long gain : gains) {
      virtualCounted += gain;
    }
    long virtualBytes = 0;
    List<Unseen> carriers = new ArrayList<>();
    List<Unseen> unseen = new ArrayList<>();
    for (Unseen one : heavy) {
      if (Stacks.isCarrier(one.thread())) {
        carriers.add(one);
        virtualBytes += one.bytes();
      } else {
        long gain = gains[(int) (AllocPacerHook.idOf(one.thread()) % gains.length)];
        virtualCounted -= gain;
        if (gain < one.bytes() / PLATFORM_BYTES_PER_COUNTED) {
          unseen.add(one);
        }
      }
    }
    if (virtualCounted < virtualBytes / VIRTUAL_BYTES_PER_COUNTED) {
      unseen.addAll(carriers);
    }
    // A list's sort would fix java.util.Arrays.useLegacyMergeSort, which main may yet set.
    Queue<Unseen> ordered = new PriorityQueue<>(unseen);
    unseen.clear();
    while (!ordered.isEmpty()) {
      unseen.add(ordered.remove());
    }
    return unseen;
  }
}
