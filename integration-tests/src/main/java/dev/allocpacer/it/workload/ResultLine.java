package dev.allocpacer.it.workload;

import java.util.Arrays;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The JSON line that a workload prints. It holds only numbers, so it needs no library. */
public final class ResultLine {
  private final StringJoiner fields = new StringJoiner(",", "{", "}");

  /** Begins a line for the part of a run that lies between two wall-clock times. */
  public ResultLine(long fromEpochMillis, long toEpochMillis) {
    with("from_epoch_ms", fromEpochMillis);
    with("to_epoch_ms", toEpochMillis);
  }

  /** Sorts the latencies in place. */
  ResultLine(
      long[] latencyNanos, double operationsPerSecond, long fromEpochMillis, long toEpochMillis) {
    this(fromEpochMillis, toEpochMillis);
    Arrays.sort(latencyNanos);
    with("p50_ms", quantileMillis(latencyNanos, 0.5));
    with("p90_ms", quantileMillis(latencyNanos, 0.9));
    with("p99_ms", quantileMillis(latencyNanos, 0.99));
    with("p999_ms", quantileMillis(latencyNanos, 0.999));
    with("max_ms", quantileMillis(latencyNanos, 1));
    with("batch_ops_per_s", Math.round(operationsPerSecond * 100) / 100.0);
  }

  public ResultLine with(String name, @Nullable Number value) {
    fields.add("\"" + name + "\":" + value);
    return this;
  }

  public void print() {
    System.out.println(fields);
  }

  /** By nearest rank, to the microsecond; 0 when there are no samples. */
  static double quantileMillis(long[] sortedNanos, double quantile) {
    if (sortedNanos.length == 0) {
      return 0;
    }
    return Math.round(sortedNanos[(int) Math.ceil(quantile * sortedNanos.length) - 1] / 1e3) / 1e3;
  }
}
