package dev.allocpacer.it.workload;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/** A link of an entry, the unit that workloads allocate: a short chain of small objects. */
@SuppressWarnings("ArrayRecordComponent")
public record Node(@Nullable Node next, byte[] payload) {
  public static final int APPROXIMATE_ENTRY_BYTES = 2048;

  private static final int NODES_PER_ENTRY = 16;
  private static final int PAYLOAD_BYTES = 88;

  public static Node newEntry() {
    Node head = new Node(null, new byte[PAYLOAD_BYTES]);
    for (int i = 1; i < NODES_PER_ENTRY; i++) {
      head = new Node(head, new byte[PAYLOAD_BYTES]);
    }
    return head;
  }

  /** The size of an entry depends on whether the collector compresses pointers. */
  static long measureEntryBytes() {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Node[] samples = new Node[1000];
    samples[0] = newEntry();
    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < samples.length; i++) {
      samples[i] = newEntry();
    }
    return (threads.getCurrentThreadAllocatedBytes() - before) / samples.length;
  }
}
