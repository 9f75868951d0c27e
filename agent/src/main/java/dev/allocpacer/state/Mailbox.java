package dev.allocpacer.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Requests and replies as short-lived files beside a state file. Unlike the attach API this sends
 * no signal, loads nothing into the JVM and cannot be forbidden; unlike a socket it leaves nothing
 * listening. There is one slot for a request, and whoever deletes the request has taken it: the
 * agent to carry it out, or the sender to withdraw it.
 */
public final class Mailbox {
  private static final long POLL_NANOS = 20_000_000;
  private static final int MAX_REQUEST_BYTES = 1 << 20;
  private static final String DETACHED = "the agent has been detached, and nothing was changed";

  private final Path stateFile;
  private final Path slot;

  /** Polled through {@code java.io}, which allocates next to nothing. */
  private final File polledSlot;

  public Mailbox(Path stateFile) {
    this.stateFile = stateFile;
    this.slot = AtomicFiles.sibling(stateFile, ".request");
    this.polledSlot = slot.toFile();
  }

  /** Takes the waiting request, if there is one and it comes from the state file's owner. */
  public @Nullable Request take() throws IOException {
    if (!polledSlot.exists()) {
      return null;
    }
    Request request = null;
    try {
      if (Files.isRegularFile(slot, NOFOLLOW_LINKS)
          && Files.size(slot) <= MAX_REQUEST_BYTES
          && Files.getOwner(slot, NOFOLLOW_LINKS).equals(owner())) {
        // Unlike NIO, this needs no direct memory.
        try (InputStream in = new FileInputStream(polledSlot)) {
          request = Request.decode(new String(in.readAllBytes(), UTF_8));
        }
      }
    } catch (IOException unreadable) {
      AtomicFiles.discard(slot);
      throw unreadable;
    }
    // Only now, so that a request stays in its slot if the heap is too full to read it.
    return polledSlot.delete() ? request : null;
  }

  public void answer(Request request, Reply reply) throws IOException {
    AtomicFiles.replace(replyFile(request), reply.encode(request).getBytes(UTF_8)).close();
  }

  /**
   * Sends a request and waits for its reply.
   *
   * @param alive whether the agent's process still exists
   * @throws IOException if it could not be sent
   * @throws TimeoutException with a phrase that says whether it may still take effect
   */
  public Reply send(Request request, Duration patience, BooleanSupplier alive)
      throws IOException, TimeoutException {
    long deadline = System.nanoTime() + patience.toNanos();
    try {
      post(request, deadline);
    } catch (NoSuchFileException gone) {
      throw new TimeoutException(DETACHED);
    }
    Path replyFile = replyFile(request);
    while (!Files.exists(replyFile)) {
      if (!alive.getAsBoolean() && !Files.exists(replyFile)) {
        AtomicFiles.discard(slot);
        throw new TimeoutException("it has ended");
      } else if (!Files.exists(stateFile) && withdraw(request)) {
        throw new TimeoutException(DETACHED);
      } else if (!pause(deadline)) {
        throw new TimeoutException(
            withdraw(request) ? "nothing was changed" : "it may still carry the request out");
      }
    }
    Reply reply = Reply.decode(request, Files.readString(replyFile));
    AtomicFiles.discard(replyFile);
    return reply != null ? reply : Reply.refusal(Reply.FAILED, "the agent's reply is damaged");
  }

  private void post(Request request, long deadline) throws IOException, TimeoutException {
    Path draft = AtomicFiles.sibling(stateFile, "." + request.id() + ".draft");
    AtomicFiles.create(draft, request.encode().getBytes(UTF_8)).close();
    try {
      PosixFileAttributeView view =
          Files.getFileAttributeView(draft, PosixFileAttributeView.class, NOFOLLOW_LINKS);
      if (view != null && !view.getOwner().equals(owner())) {
        // Only root gets this far with another user's JVM, and only root may give a file away.
        view.setOwner(owner());
      }
      while (!claimSlot(draft)) {
        if (!Files.exists(stateFile)) {
          throw new TimeoutException(DETACHED);
        } else if (!pause(deadline)) {
          throw new TimeoutException("nothing was changed");
        }
      }
    } finally {
      AtomicFiles.discard(draft);
    }
  }

  /** A hard link, unlike a rename, fails if another sender has the slot. */
  private boolean claimSlot(Path draft) throws IOException {
    try {
      Files.createLink(slot, draft);
      return true;
    } catch (FileAlreadyExistsException occupied) {
      return false;
    }
  }

  private boolean withdraw(Request request) {
    try {
      return request.equals(Request.decode(Files.readString(slot))) && AtomicFiles.discard(slot);
    } catch (IOException taken) {
      return false;
    }
  }

  private static boolean pause(long deadline) {
    LockSupport.parkNanos(POLL_NANOS);
    return System.nanoTime() - deadline < 0;
  }

  private UserPrincipal owner() throws IOException {
    return Files.getOwner(stateFile, NOFOLLOW_LINKS);
  }

  private Path replyFile(Request request) {
    return AtomicFiles.sibling(stateFile, "." + request.id() + ".reply");
  }
}
