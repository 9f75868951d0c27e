package dev.allocpacer.agent;

import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.log.Faults;
import dev.allocpacer.state.Mailbox;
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
final class CommandThread extends OwnThread implements UnaryOperator<String> {
  private static final String JOB = "commands";

  /** How long a command waits to be noticed. Each poll costs a wake-up and a look at a folder. */
  private static final long IDLE_POLL_NANOS = 600_000_000;

  /** One command is often followed by more, as from {@code top}. */
  private static final long BRISK_POLL_NANOS = 100_000_000;

  private static final int BRISK_POLLS = 50;

  /** A detach's reply gets this many polls in which to find room. */
  private static final int LAST_POLLS = 50;

  private final Attachment attachment;
  private final LifeCycle life;
  private final Commands commands;

  CommandThread(Attachment attachment, LifeCycle life, Commands commands) {
    super(JOB);
    this.attachment = attachment;
    this.life = life;
    this.commands = commands;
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
    attachment.finishStart();
    int briskPolls = 0;
    while (!life.hasReached(LifeCycle.State.ENDED) && !life.jvmExits()) {
      briskPolls = poll() ? BRISK_POLLS : briskPolls > 0 ? briskPolls - 1 : 0;
      if (!life.hasReached(LifeCycle.State.ENDED)) {
        FreeMemory.pause(briskPolls > 0 ? BRISK_POLL_NANOS : IDLE_POLL_NANOS);
      }
    }
    for (int i = 0; i < LAST_POLLS && commands.owesReply() && !poll(); i++) {
      FreeMemory.pause(BRISK_POLL_NANOS);
    }
  }

  /** Serves a waiting command and publishes the state if that is due; true if one waited. */
  private boolean poll() {
    try {
      attachment.watchHeap(FreeMemory.ofThisJvm());
      Outputs outputs = attachment.outputs();
      Mailbox mailbox = outputs.mailbox();
      boolean served = mailbox != null && commands.serve(mailbox);
      outputs.publishIfDue();
      return served;
    } catch (RuntimeException | Error fault) {
      survive(fault);
      return false;
    }
  }

  private void survive(Throwable fault) {
    try {
      if (!Faults.isFullHeap(fault)) {
        attachment.outputs().warnOnce(fault);
      }
    } catch (OutOfMemoryError full) {
      // The application's condition and no fault of ours: the next poll may find room.
    }
  }

  @Override
  void failed(Throwable fault) {
    attachment.failed(fault);
  }

  @Override
  public String apply(String encoded) {
    Request request = Objects.requireNonNull(Request.decode(encoded));
    return commands.answer(request).encode(request);
  }
}
