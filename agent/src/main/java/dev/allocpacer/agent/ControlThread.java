package dev.allocpacer.agent;

import dev.allocpacer.state.Request;
import dev.allocpacer.threads.OwnThreads;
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
  private static final String JOB = "commands";

  /** How long a command waits to be noticed. Each poll costs a wake-up and a look at a folder. */
  private static final long IDLE_POLL_NANOS = 600_000_000;

  /** One command is often followed by more, as from {@code top}. */
  private static final long BRISK_POLL_NANOS = 100_000_000;

  private static final int BRISK_POLLS = 50;

  private final Attachment attachment;

  ControlThread(Attachment attachment) {
    super(JOB);
    this.attachment = attachment;
  }

  @SuppressWarnings("unchecked")
  static @Nullable UnaryOperator<String> find() {
    ThreadGroup root = OwnThreads.rootGroup();
    Thread[] threads = new Thread[root.activeCount() + 64];
    for (int i = root.enumerate(threads, false) - 1; i >= 0; i--) {
      if (threads[i] instanceof UnaryOperator
          && threads[i].getName().equals(OwnThreads.name(JOB))) {
        return (UnaryOperator<String>) threads[i];
      }
    }
    return null;
  }

  /** Makes way for a new agent, though this thread may still have a reply to write. */
  void retire() {
    setName(OwnThreads.name("detached"));
    LockSupport.unpark(this);
  }

  @Override
  void work() {
    // Linking a call needs heap, which may be gone by the first real pause.
    pause(0);
    attachment.finishStart();
    int briskPolls = 0;
    while (attachment.isRunning()) {
      try {
        briskPolls = attachment.poll() ? BRISK_POLLS : briskPolls > 0 ? briskPolls - 1 : 0;
      } catch (OutOfMemoryError full) {
        // The application's condition and no fault of ours: the next poll may find room.
      }
      pause(briskPolls > 0 ? BRISK_POLL_NANOS : IDLE_POLL_NANOS);
    }
  }

  private void pause(long nanos) {
    if (attachment.isRunning()) {
      // An application that interrupts every thread must not make this one spin.
      Thread.interrupted();
      LockSupport.parkNanos(nanos);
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
