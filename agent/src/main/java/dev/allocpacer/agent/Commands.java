package dev.allocpacer.agent;

import dev.allocpacer.agent.LifeCycle.State;
import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.report.JsonReport;
import dev.allocpacer.state.Mailbox;
import dev.allocpacer.state.Reply;
import dev.allocpacer.state.Request;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers the command line's requests to one agent. */
final class Commands {
  /** After this the operator's command is carried out anyway, in what is probably garbage. */
  private static final Duration ROOM_PATIENCE = Duration.ofSeconds(2);

  /** A command that follows the JVM's start closely waits this long for the pacer. */
  private static final Duration START_PATIENCE = Duration.ofSeconds(5);

  private final Attachment attachment;
  private final LifeCycle life;

  /** A request that was taken and its reply, until that is written. The command thread's own. */
  private @Nullable Request taken;

  private @Nullable Reply unsent;

  Commands(Attachment attachment, LifeCycle life) {
    this.attachment = attachment;
    this.life = life;
  }

  /** Serves a waiting request, and returns whether there was one. A full heap only delays it. */
  boolean serve(Mailbox mailbox) {
    try {
      Request request = taken != null ? taken : mailbox.take();
      taken = request;
      if (request == null) {
        return false;
      }
      Reply reply = unsent != null ? unsent : answer(request);
      unsent = reply;
      mailbox.answer(request, reply);
    } catch (IOException unwritable) {
      // The command line gives up in time, and says that the request may have been carried out.
    }
    taken = null;
    unsent = null;
    return true;
  }

  boolean owesReply() {
    return taken != null;
  }

  Reply answer(Request request) {
    if (life.hasReached(State.ENDED)) {
      return Reply.refusal(Reply.FAILED, "the agent is being detached; try again");
    } else if (request.attaches()) {
      return Reply.refusal(Reply.FAILED, "already attached; change options with set, or detach");
    } else if (!life.await(State.PACING, START_PATIENCE) || life.hasReached(State.ENDED)) {
      return Reply.refusal(Reply.FAILED, "the agent has not started; is the heap full?");
    }
    FreeMemory.ofThisJvm().awaitRoom(ROOM_PATIENCE);
    try {
      return switch (request.verb()) {
        case Request.SET -> set(request.arguments());
        case Request.SNAPSHOT -> withReport(List.of());
        case Request.DETACH -> attachment.detach();
        default -> Reply.refusal(Reply.FAILED, "this agent is too old for " + request.verb());
      };
    } catch (RuntimeException | LinkageError | VirtualMachineError fault) {
      return Reply.refusal(Reply.FAILED, "the agent failed: " + fault);
    }
  }

  private Reply set(String arguments) {
    try {
      attachment.wiring().set(List.of(arguments));
    } catch (IllegalArgumentException bad) {
      return Reply.refusal(Reply.BAD_USAGE, String.valueOf(bad.getMessage()));
    }
    return published(List.of());
  }

  /** Brings the state file up to date, and replies with the same report. */
  Reply published(List<String> said) {
    return new Reply(
        Reply.DONE, said, JsonReport.render(attachment.outputs().publisher().publish()));
  }

  private Reply withReport(List<String> said) {
    return new Reply(Reply.DONE, said, JsonReport.render(attachment.wiring().snapshot()));
  }
}
