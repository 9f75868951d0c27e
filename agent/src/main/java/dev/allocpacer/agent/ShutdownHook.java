package dev.allocpacer.agent;

import java.time.Duration;

/**
 * Has the reports written at exit. The work is done on a second thread, so that a full pipe or a
 * hung file system cannot keep the JVM alive.
 */
final class ShutdownHook extends OwnThread {
  /** Within the ten seconds that container runtimes leave between SIGTERM and SIGKILL. */
  private static final Duration PATIENCE = Duration.ofSeconds(8);

  private final Attachment attachment;
  private final HeapReserve reserve;
  private final OwnThread writer = new Writer();

  ShutdownHook(Attachment attachment, HeapReserve reserve) {
    super("shutdown");
    this.attachment = attachment;
    this.reserve = reserve;
  }

  void remove() {
    reserve.close();
    try {
      Runtime.getRuntime().removeShutdownHook(this);
    } catch (IllegalStateException exiting) {
      // The hook runs, and finds nothing left to do.
    }
  }

  @Override
  void work() {
    reserve.close();
    writer.start();
    writer.awaitEnd(PATIENCE);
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
    void work() {
      attachment.exit();
    }

    @Override
    void failed(Throwable fault) {
      attachment.reportFailed(fault);
    }
  }
}
