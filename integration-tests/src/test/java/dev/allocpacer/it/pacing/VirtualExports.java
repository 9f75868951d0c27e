package dev.allocpacer.it.pacing;

import dev.allocpacer.it.workload.VirtualThreads;
import java.util.Arrays;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** Keeps four heavy tasks going, each on a virtual thread, until some have waited for a turn. */
public final class VirtualExports {
  private static final Object[] cache = new Object[1_500_000];
  private static volatile Object sink;

  private VirtualExports() {}

  public static void main(String[] args) throws Exception {
    Arrays.setAll(cache, i -> new byte[64]);
    ThreadFactory factory = VirtualThreads.factory();
    Thread[] tasks = new Thread[4];
    for (int queued = 0; queued < 200; Thread.sleep(1)) {
      for (int i = 0; i < tasks.length; i++) {
        if (tasks[i] == null || !tasks[i].isAlive()) {
          tasks[i] = factory.newThread(VirtualExports::export);
          tasks[i].start();
        }
        queued += String.valueOf(LockSupport.getBlocker(tasks[i])).equals("TURN") ? 1 : 0;
      }
    }
    // A wait is reported once it has ended.
    for (Thread task : tasks) {
      task.join();
    }
  }

  private static void export() {
    Object[] rows = new Object[20_000];
    Arrays.setAll(rows, i -> new byte[1000]);
    sink = rows[rows.length - 1];
  }
}
