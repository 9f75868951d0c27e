package dev.allocpacer.it.workload;

import java.util.function.LongSupplier;

/** The measured part of a run. Opening and closing it allocate nothing. */
public final class Window {
  private final LongSupplier operations;
  private long fromEpochMillis;
  private long nanos;
  private long operationsDone;

  public Window(LongSupplier operations) {
    this.operations = operations;
  }

  public void open() {
    fromEpochMillis = System.currentTimeMillis();
    operationsDone = -operations.getAsLong();
    nanos = -System.nanoTime();
  }

  public void close() {
    nanos += System.nanoTime();
    operationsDone += operations.getAsLong();
  }

  public ResultLine result(long[] latencyNanos) {
    return new ResultLine(
        latencyNanos,
        operationsDone * 1e9 / nanos,
        fromEpochMillis,
        fromEpochMillis + nanos / 1_000_000);
  }
}
