package dev.allocpacer.it.metrics;

import java.io.IOException;

/** An application with one thread that is always over its limit. It ends at its first input. */
final class Limited {
  static final String HOSTILE = "</script><b>\"x\"\\\n\u001b[2J";
  static final String OPTION = "limit=*script*:2MB/s";
  static final String READY = "ready";

  static volatile Object sink;

  private Limited() {}

  public static void main(String[] args) throws IOException {
    startAllocating();
    System.out.println(READY);
    System.in.read();
  }

  static void startAllocating() {
    Thread thread = new Thread(Limited::allocateForever, HOSTILE);
    thread.setDaemon(true);
    thread.start();
  }

  private static void allocateForever() {
    while (true) {
      allocateOnce();
    }
  }

  private static void allocateOnce() {
    sink = new byte[16 << 10];
  }
}
