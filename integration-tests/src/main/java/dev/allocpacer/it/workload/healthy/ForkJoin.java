package dev.allocpacer.it.workload.healthy;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveTask;
import java.util.stream.IntStream;

/**
 * A fork-join task loads records in its leaves, sorts them and merges the halves, three times in a
 * row. The merged list takes 35 % of the heap. The result is a checksum of the order.
 */
public final class ForkJoin {
  private static final int RECORDS = Job.rowsIn(35);
  private static final int LEAF_RECORDS = RECORDS / 32;

  private record Entry(int key, ByteBuffer payload) {}

  private static final class Sort extends RecursiveTask<List<Entry>> {
    private static final long serialVersionUID = 1;

    private final int from;
    private final int to;

    Sort(int from, int to) {
      this.from = from;
      this.to = to;
    }

    @Override
    protected List<Entry> compute() {
      List<Entry> entries = new ArrayList<>();
      if (to - from <= LEAF_RECORDS) {
        for (int id = from; id < to; id++) {
          entries.add(new Entry(id * 0x9E3779B9, ByteBuffer.allocate(Job.ROW_BYTES - 80)));
        }
      } else {
        Sort left = new Sort(from, (from + to) / 2);
        left.fork();
        entries.addAll(new Sort((from + to) / 2, to).compute());
        entries.addAll(left.join());
      }
      entries.sort(Comparator.comparingInt(Entry::key));
      return entries;
    }
  }

  private ForkJoin() {}

  public static void main(String[] args) throws InterruptedException {
    ForkJoinPool pool = new ForkJoinPool(4);
    Job.run(() -> IntStream.range(0, 3).mapToLong(round -> sortAll(pool)).sum());
  }

  private static long sortAll(ForkJoinPool pool) {
    long checksum = 0;
    for (Entry entry : pool.invoke(new Sort(0, RECORDS))) {
      checksum = 31 * checksum + entry.key + entry.payload.capacity();
    }
    return checksum;
  }
}
