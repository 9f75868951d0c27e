package dev.allocpacer.it.workload.healthy;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Six reports, three at a time, each group their rows with a parallel stream on the common pool.
 * Each holds 15 % of the heap until it is written out. The result is a checksum of the groups'
 * sizes.
 */
public final class ParallelStreams {
  private static final int ROWS = Job.rowsIn(15);

  private ParallelStreams() {}

  public static void main(String[] args) throws InterruptedException {
    ExecutorService pool = Executors.newFixedThreadPool(3);
    Job.run(
        () ->
            Job.sum(Stream.generate(() -> pool.submit(ParallelStreams::report)).limit(6).toList()));
  }

  private static long report() throws InterruptedException {
    Map<Integer, List<String>> groups =
        IntStream.range(0, ROWS)
            .parallel()
            .mapToObj(id -> id + " " + "x".repeat(Job.ROW_BYTES - 40))
            .collect(Collectors.groupingBy(row -> (int) row.charAt(0)));
    Thread.sleep(300); // The report is written out.
    return groups.entrySet().stream()
        .mapToLong(group -> (long) group.getKey() * group.getValue().size())
        .sum();
  }
}
