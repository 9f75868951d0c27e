package dev.allocpacer.it.workload;

/** Keeps one processor busy until it is killed, as a neighbour on the same host would. */
public final class BusyProcess {
  private BusyProcess() {}

  public static void main(String[] args) {
    while (!Thread.currentThread().isInterrupted()) {
      Thread.onSpinWait();
    }
  }
}
