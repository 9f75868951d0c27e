package dev.allocpacer.it.operate;

import java.io.File;
import java.util.Objects;
import java.util.Scanner;
import java.util.concurrent.locks.LockSupport;

/**
 * A small JVM to operate on. One thread allocates some tens of megabytes a second. It answers each
 * line of stdin with a count of its threads and files, and exits at the line {@code exit}.
 */
public final class Service {
  static final String HOSTILE_NAME = "</script><b>\"x\"\\\n\033[31m";

  static volatile Object sink = new Object();

  private Service() {}

  public static void main(String[] args) {
    Thread worker =
        new Thread(Service::work, Boolean.getBoolean("hostile") ? HOSTILE_NAME : "job-1");
    worker.setDaemon(true);
    worker.start();
    Scanner commands = new Scanner(System.in);
    System.out.println("ready");
    for (String line = commands.nextLine(); !line.equals("exit"); line = commands.nextLine()) {
      String[] files = Objects.requireNonNullElse(new File("/proc/self/fd").list(), new String[0]);
      System.out.println(line + Thread.getAllStackTraces().size() + " " + files.length);
    }
  }

  private static void work() {
    while (true) {
      allocate();
      LockSupport.parkNanos(5_000_000);
    }
  }

  private static void allocate() {
    for (int i = 0; i < 16; i++) {
      sink = new byte[16 << 10];
    }
  }
}
