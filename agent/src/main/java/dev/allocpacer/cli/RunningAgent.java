package dev.allocpacer.cli;

import dev.allocpacer.state.Mailbox;
import dev.allocpacer.state.Reply;
import dev.allocpacer.state.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The agent in another JVM. It is reached through the files beside its state file, and only where
 * that is impossible by loading the jar once more, which newer JVMs warn of and can forbid.
 */
record RunningAgent(JvmProcess jvm, @Nullable Path stateFile, Path jar) {
  /** An agent from the JVM's command line has published its state by this age. */
  private static final Duration START_UP = Duration.ofSeconds(3);

  private static final long POLL_NANOS = 50_000_000;

  static RunningAgent find(long pid, StateFiles stateFiles, Path jar) {
    JvmProcess jvm = JvmProcess.require(pid);
    Optional<Path> open = stateFiles.of(pid);
    while (open.isEmpty() && jvm.isYoungerThan(START_UP)) {
      LockSupport.parkNanos(POLL_NANOS);
      open = stateFiles.of(pid);
    }
    if (open.isPresent()) {
      return new RunningAgent(jvm, open.get(), jar);
    }
    String named =
        AttachApi.runningAgent(jvm)
            .orElseThrow(
                () ->
                    new CommandFailure(
                        "the agent is not attached to JVM %d; run: attach %d mode=observe"
                            .formatted(pid, pid)));
    Path file = Proc.isAvailable() ? new Proc(pid).reach(Path.of(named)) : Path.of(named);
    return new RunningAgent(jvm, Files.isRegularFile(file) ? file : null, jar);
  }

  /** Returns the reply if the agent did as asked, and otherwise throws its reason. */
  Reply ask(String verb, String arguments) {
    try {
      return ask(verb, arguments, Duration.ofSeconds(90));
    } catch (TimeoutException e) {
      throw new CommandFailure("JVM " + jvm.pid() + " does not answer; " + e.getMessage(), e);
    }
  }

  Reply ask(String verb, String arguments, Duration patience) throws TimeoutException {
    Request request = Request.of(verb, arguments);
    Reply reply = post(request, patience).orElseGet(() -> AttachApi.load(jvm, jar, request));
    return accepted(jvm, reply);
  }

  /** Returns nothing if there is no folder to write to, or no room in it. */
  Optional<Reply> post(Request request, Duration patience) throws TimeoutException {
    try {
      return stateFile == null
          ? Optional.empty()
          : Optional.of(
              new Mailbox(stateFile).send(request, patience, () -> JvmProcess.isAlive(jvm.pid())));
    } catch (IOException unusable) {
      return Optional.empty();
    }
  }

  static Reply accepted(JvmProcess jvm, Reply reply) {
    if (reply.status() != Reply.DONE) {
      throw new CommandFailure(
          reply.status(), "JVM " + jvm.pid() + ": " + String.join("; ", reply.lines()));
    }
    return reply;
  }
}
