package dev.allocpacer.agent;

import dev.allocpacer.state.Request;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finishes the start-up, then publishes the state and serves the command line until the agent ends.
 * A later load of the jar, of any release, finds the running agent as the thread of this name, and
 * passes it an encoded request through a JDK interface.
 */
final class ControlThread extends OwnThread implements UnaryOperator<String> {
  /** How long a command waits to be noticed. Each poll costs one look at the file system. */
  private static final long POLL_NANOS = 250_000_000;

  private final Attachment attachment;

  ControlThread(Attachment attachment) {
    super("commands");
    this.attachment = attachment;
  }

  @SuppressWarnings("unchecked")
  static @Nullable UnaryOperator<String> find() {
    ThreadGroup root = rootGroup();
    Thread[] threads = new Thread[root.activeCount() + 64];
    for (int i = root.enumerate(threads, false) - 1; i >= 0; i--) {
      if (threads[i] instanceof UnaryOperator
          && threads[i].getName().equals("allocpacer-commands")) {
        return (UnaryOperator<String>) threads[i];
      }
    }
    return null;
  }

  /** Makes way for a new agent, though this thread may still have a reply to write. */
  void retire() {
    setName("allocpacer-detached");
    LockSupport.unpark(this);
  }

  @Override
  void work() {
    attachment.finishStart();
    while (attachment.isRunning()) {
      attachment.poll();
      if (attachment.isRunning()) {
        // An application that interrupts every thread must not make this one spin.
        boolean unused = Thread.interrupted();
        LockSupport.parkNanos(POLL_NANOS);
      }
    }
  }

  @Override
  void failed(Throwable fault) {
    attachment.abandon("failed: " + fault);
  }

  @Override
  public String apply(String encoded) {
    Request request = Objects.requireNonNull(Request.decode(encoded));
    return attachment.answer(request).encode(request);
  }
}
