package dev.allocpacer.agent;

import dev.allocpacer.config.BadOptionException;
import dev.allocpacer.config.Mode;
import dev.allocpacer.config.Options;
import dev.allocpacer.config.Settings;
import dev.allocpacer.log.Log;
import dev.allocpacer.log.Stderr;
import dev.allocpacer.rewrite.HookInjection;
import dev.allocpacer.state.Reply;
import dev.allocpacer.state.Request;
import java.lang.instrument.Instrumentation;
import java.nio.file.Path;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a load of the jar means: a new agent, a request to the running one, or nothing. With
 * {@code -javaagent} all of this delays {@code main}, so that path has no lambda, stream or regular
 * expression.
 */
public final class Agent {
  static final String UNPACED = "; the application runs unpaced";

  private static final int LAST_WITH_SECURITY_MANAGER = 23;

  private Agent() {}

  /**
   * The launcher calls this or {@link #agentmain}, in a fresh class loader for each load. A fourth
   * argument would make reflection generate classes, at a cost of 25 ms.
   */
  public static void premain(String args, Instrumentation inst, Path jar) {
    start(args, inst, false, jar);
  }

  public static void agentmain(String args, Instrumentation inst, Path jar) {
    start(args, inst, true, jar);
  }

  @SuppressWarnings("removal")
  private static void start(String args, Instrumentation inst, boolean attached, Path jar) {
    if (Runtime.version().feature() > LAST_WITH_SECURITY_MANAGER) {
      dispatch(args, inst, attached, jar);
      return;
    }
    // Our threads would otherwise inherit the launcher's permissions, which are the application's.
    AccessController.doPrivileged(
        new PrivilegedAction<Boolean>() {
          @Override
          public Boolean run() {
            dispatch(args, inst, attached, jar);
            return true;
          }
        });
  }

  private static void dispatch(String args, Instrumentation inst, boolean attached, Path jar) {
    Request request = attached ? Request.decode(args) : null;
    if (request != null) {
      new AgentProperties(inst).set(Request.REPLY_PROPERTY, answer(request, inst));
    } else if (attached || !Bystanders.includeThisJvm(jar)) {
      try {
        load(args, inst, attached);
      } catch (BadOptionException e) {
        new Log(Log.Level.WARN, new Stderr()).warn(e.getMessage() + UNPACED);
      } catch (Throwable fault) {
        new Log(Log.Level.WARN, new Stderr()).warn("could not start: " + fault + UNPACED);
      }
    }
  }

  private static void load(String args, Instrumentation inst, boolean attached)
      throws InterruptedException {
    if (ControlThread.find() == null) {
      Options options = read(args);
      Attachment attachment = begin(options, inst, attached);
      if (attachment != null && options.settings().detailedPhases()) {
        // Flight Recorder must be running by the first collection, or the totals would fall short.
        attachment.awaitWiring();
      } else if (attachment != null && !options.settings().limits().isEmpty()) {
        // A cap has to hold from main's first line.
        attachment.awaitPacing();
      }
      return;
    }
    Settings ignored = read(args).settings();
    if (ignored.mode() != Mode.OFF) {
      new Log(Log.Level.named(ignored.log()), new Stderr())
          .warn("loaded twice; the options of the first load apply");
    }
  }

  /** A request from the command line gets its errors in the reply, not on the JVM's stderr. */
  private static String answer(Request request, Instrumentation inst) {
    UnaryOperator<String> running = ControlThread.find();
    Reply reply;
    try {
      if (running != null) {
        return running.apply(request.encode());
      } else if (!request.verb().equals(Request.ATTACH)) {
        reply = Reply.refusal(Reply.FAILED, "the agent is no longer attached");
      } else {
        Attachment attachment = begin(read(request.arguments()), inst, true);
        reply =
            attachment != null
                ? attachment.awaitStart()
                : Reply.refusal(Reply.FAILED, "the mode is off; attach with mode=observe or pace");
      }
    } catch (BadOptionException e) {
      reply = Reply.refusal(Reply.BAD_USAGE, String.valueOf(e.getMessage()));
    } catch (Throwable fault) {
      reply = Reply.refusal(Reply.FAILED, "the agent failed: " + fault);
    }
    return reply.encode(request);
  }

  private static Options read(String args) {
    return Options.read(args, System.getProperties(), System.getenv());
  }

  private static @Nullable Attachment begin(
      Options options, Instrumentation inst, boolean attached) {
    long startNanos = System.nanoTime();
    Settings settings = options.settings();
    if (settings.mode() == Mode.OFF) {
      return null;
    }
    HookInjection.ensure(inst);
    Attachment attachment = new Attachment(options, settings, inst, startNanos);
    attachment.begin(attached);
    return attachment;
  }
}
