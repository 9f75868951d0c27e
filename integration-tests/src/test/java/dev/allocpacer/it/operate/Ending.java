package dev.allocpacer.it.operate;

import dev.allocpacer.Pacing;
import java.io.File;
import java.io.OutputStream;
import java.io.PrintStream;

/** Prints one line, then ends in the way that its argument names. */
public final class Ending {
  private static Object[] leaked = new Object[0];

  private Ending() {}

  public static void main(String[] args) throws InterruptedException {
    System.out.println("hello");
    switch (args[0]) {
      case "return" -> {}
      case "exit" -> System.exit(3);
      case "signal" -> Thread.sleep(Long.MAX_VALUE);
      case "error" -> throw new AssertionError("uncaught");
      case "full-heap" -> fillHeap();
      case "full-heap-exit" -> exitInAFullHeap();
      case "silenced" -> System.setErr(new PrintStream(OutputStream.nullOutputStream()));
      case "scope" -> allocateInScope();
      default -> throw new IllegalArgumentException(args[0]);
    }
  }

  @SuppressWarnings("try")
  private static void allocateInScope() {
    try (Pacing.Scope scope = Pacing.scope("first")) {
      for (int i = 0; i < 64; i++) {
        leaked = new Object[] {new byte[64 << 10]};
      }
    }
  }

  private static boolean hasStateFile() {
    String[] names = new File("state").list((folder, name) -> name.endsWith(".state"));
    return names != null && names.length > 0;
  }

  private static void exitInAFullHeap() throws InterruptedException {
    Runtime runtime = Runtime.getRuntime();
    try {
      fillHeap();
    } catch (OutOfMemoryError full) {
      runtime.exit(4);
    }
  }

  /** Nothing that it allocates is freed when the error leaves {@code main}. */
  private static void fillHeap() throws InterruptedException {
    // A service dies of a leak long after the agent has started.
    while (!hasStateFile()) {
      Thread.sleep(100);
    }
    while (true) {
      leaked = new Object[] {leaked, new byte[16 << 10]};
    }
  }
}
