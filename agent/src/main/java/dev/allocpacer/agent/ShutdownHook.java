package dev.allocpacer.agent;

import java.time.Duration;

/**
 * Has the reports written at exit. The work is done on a second thread, so that a full pipe or a
 * hung file system cannot keep the JVM alive.
 */
final class ShutdownHook extends OwnThread {
  /** Within the ten seconds that container runtimes leave between SIGTERM and SIGKILL. */
  private static final Duration PATIENCE = Duration.ofSeconds(8);

  /** Frees at least one of G1's regions or ZGC's pages in a heap of up to 4 GB. */
  private static final long RESERVE_BYTES = 2 << 20;

  /** Small enough that no collector gives a piece a region or a page of its own. */
  private static final int PIECE_BYTES = 32 << 10;

  private final Attachment attachment;
  private final OwnThread writer;

  /** Given back at exit, so that a JVM that dies of a full heap still has room for its report. */
  private volatile byte[][] reserve = new byte[0][];

  private final byte[][] released = reserve;

  ShutdownHook(Attachment attachment) {
    super("shutdown");
    this.attachment = attachment;
    this.writer = new Writer();
  }

  void reserveHeap() {
    long bytes = Math.min(RESERVE_BYTES, Runtime.getRuntime().maxMemory() / 32);
    reserve = new byte[(int) (bytes / PIECE_BYTES)][PIECE_BYTES];
  }

  void remove() {
    reserve = released;
    try {
      Runtime.getRuntime().removeShutdownHook(this);
    } catch (IllegalStateException exiting) {
      // The hook runs, and finds nothing left to do.
    }
  }

  @Override
  void work() {
    reserve = released;
    writer.start();
    boolean unused = writer.awaitEnd(PATIENCE);
  }

  @Override
  void failed(Throwable fault) {
    attachment.reportFailed(fault);
  }

  private final class Writer extends OwnThread {
    Writer() {
      super("report");
    }

    @Override
    void work() throws InterruptedException {
      attachment.exit();
    }

    @Override
    void failed(Throwable fault) {
      attachment.reportFailed(fault);
    }
  }
}
