package dev.allocpacer.it.safety;

import dev.allocpacer.it.workload.VirtualThreads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/**
 * Allocates from before an attach, in ways that never pass through the JDK's core. It says when
 * each thread first waits, and prints a parameter's name for each line of input.
 */
final class UnhookedHogs {
  private static volatile Object sink;

  /** Javac gives a record's constructor its parameter names without being asked. */
  record Export(int rowBytes) {
    void page() {
      for (int i = 0; i < 1000; i++) {
        sink = new byte[rowBytes];
      }
    }
  }

  /** The JIT inlines it into a loop that never returns, so that stacks seldom show it. */
  static final class Small {
    static Object make() {
      return new Small();
    }
  }

  static final class OnVirtual {
    static void page() {
      for (int i = 0; i < 1000; i++) {
        sink = new long[200];
      }
    }
  }

  /** Has a site, but no heavy thread runs it. */
  static final class Bystander {
    static Object make() {
      return new Object();
    }
  }

  public static void main(String[] args) throws IOException, ReflectiveOperationException {
    sink = Bystander.make();
    Export export = new Export(1000);
    start(Thread::new, "hog-export", export::page);
    start(Thread::new, "hog-small", UnhookedHogs::callForEver);
    if (Runtime.version().feature() >= 21) {
      start(VirtualThreads.factory(), "hog-virtual", OnVirtual::page);
    }
    System.out.println("ready");
    BufferedReader in =
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); !line.equals("exit"); line = in.readLine()) {
      Object name = Export.class.getDeclaredConstructors()[0].getParameters()[0].getName();
      System.out.println(line + " " + name);
    }
  }

  private static void callForEver() {
    while (true) {
      sink = Small.make();
    }
  }

  private static void start(ThreadFactory factory, String name, Runnable step) {
    Thread hog = factory.newThread(() -> repeat(step));
    hog.setName(name);
    hog.setDaemon(true);
    hog.start();
    Thread watcher = new Thread(() -> System.out.println("waits " + awaitWait(hog)));
    watcher.setDaemon(true);
    watcher.start();
  }

  private static void repeat(Runnable step) {
    while (true) {
      step.run();
    }
  }

  /** Returns the thread's name once it is seen to wait, which it never does by itself. */
  static String awaitWait(Thread hog) {
    while (hog.getState() != Thread.State.TIMED_WAITING) {
      LockSupport.parkNanos(5_000_000);
    }
    return hog.getName();
  }
}
