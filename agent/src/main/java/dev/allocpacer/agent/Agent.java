package dev.allocpacer.agent;

import dev.allocpacer.agent.Attachment.Arrival;
import dev.allocpacer.config.BadOptionException;
import dev.allocpacer.config.Mode;
import dev.allocpacer.config.OnSpiral;
import dev.allocpacer.config.Options;
import dev.allocpacer.config.Settings;
import dev.allocpacer.gc.PlatformBeans;
import dev.allocpacer.gc.memory.Footprint;
import dev.allocpacer.gc.memory.Metaspace;
import dev.allocpacer.log.Log;
import dev.allocpacer.log.Stderr;
import dev.allocpacer.rewrite.HookInjection;
import dev.allocpacer.state.Reply;
import dev.allocpacer.state.ReplyFile;
import dev.allocpacer.state.Request;
import java.lang.instrument.Instrumentation;
import java.security.AccessController;
import java.security.PrivilegedAction;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Decides what a load of the jar means: a new agent, a request to the running one, or nothing. With
 * {@code -javaagent} all of this delays {@code main}, so that path has no lambda, stream or regular
 * expression.
 */
public final class Agent implements BiPredicate<String, Instrumentation> {
  static final String UNPACED = "; the application runs unpaced";

  private static final int LAST_WITH_SECURITY_MANAGER = 23;

  private final boolean attached;

  private Agent(boolean attached) {
    this.attached = attached;
  }

  /**
   * The launcher calls this or {@link #agentmain}, in a fresh class loader for each load. Passing
   * the arguments by reflection too would make the JDK generate classes, at a cost of 10 ms.
   */
  public static Object premain() {
    return new Agent(false);
  }

  public static Object agentmain() {
    return new Agent(true);
  }

  /** Takes the load's arguments, and returns whether its classes may still be needed. */
  @Override
  @SuppressWarnings("removal")
  public boolean test(String args, Instrumentation inst) {
    if (Runtime.version().feature() > LAST_WITH_SECURITY_MANAGER) {
      return dispatch(args, inst);
    }
    // Our threads would otherwise inherit the launcher's permissions, which are the application's.
    return AccessController.doPrivileged(
        new PrivilegedAction<Boolean>() {
          @Override
          public Boolean run() {
            return dispatch(args, inst);
          }
        });
  }

  private boolean dispatch(String args, Instrumentation inst) {
    Request request = attached ? Request.decode(args) : null;
    UnaryOperator<String> running = CommandThread.find();
    if (request != null) {
      String reply = answer(request, running, inst);
      if (!ReplyFile.answer(request, reply)) {
        new AgentProperties(inst).reply(reply);
      }
      return running == null && request.attaches();
    } else if (attached || !JdkTools.includeThisJvm()) {
      try {
        if (running == null) {
          return load(read(args), inst, attached);
        }
        warnOfSecondLoad(read(args).settings());
      } catch (BadOptionException e) {
        new Log(Log.Level.WARN, new Stderr()).warn(e.getMessage() + UNPACED);
      } catch (Throwable fault) {
        new Log(Log.Level.WARN, new Stderr()).warn("could not start: " + fault + UNPACED);
        return true;
      }
    }
    return false;
  }

  private static boolean load(Options options, Instrumentation inst, boolean attached) {
    Settings settings = options.settings();
    if (settings.mode() == Mode.OFF) {
      return false;
    }
    String obstacle = obstacle(inst);
    if (obstacle != null) {
      new Log(Log.Level.named(settings.log()), new Stderr()).warn(obstacle + UNPACED);
      return false;
    }
    Attachment attachment =
        begin(options, settings, inst, attached ? Arrival.ATTACHED : Arrival.AT_START);
    if (settings.onSpiral() != OnSpiral.LOG || StartSteps.heapFillsQuickly()) {
      // A spiral that begins on main's first line must end the JVM too, and a heap that fills
      // during the start can leave classes of the JDK unusable.
      attachment.awaitRecorders();
    } else if (!settings.limits().isEmpty()) {
      // A cap has to hold from main's first line.
      attachment.awaitPacer();
    }
    return true;
  }

  private static Reply attach(Request request, Instrumentation inst) {
    Options options = read(request.arguments());
    Settings settings = options.settings();
    if (settings.mode() == Mode.OFF) {
      return Reply.refusal(Reply.FAILED, "the mode is off; attach with mode=observe or pace");
    }
    boolean forced = request.verb().equals(Request.FORCE_ATTACH);
    String obstacle = forced ? null : obstacle(inst);
    return obstacle != null
        ? Reply.refusal(Reply.FAILED, obstacle + Request.NOT_FORCED)
        : begin(options, settings, inst, forced ? Arrival.FORCED : Arrival.ATTACHED).awaitStart();
  }

  /**
   * Returns why this JVM is too small for the agent, or null. The launcher saw to the free heap.
   */
  private static @Nullable String obstacle(Instrumentation inst) {
    return Footprint.obstacle(Runtime.getRuntime().maxMemory(), Metaspace.freeBytesAtStart(inst));
  }

  private static void warnOfSecondLoad(Settings ignored) {
    if (ignored.mode() != Mode.OFF) {
      new Log(Log.Level.named(ignored.log()), new Stderr())
          .warn("loaded twice; the options of the first load apply");
    }
  }

  /** A request from the command line gets its errors in the reply, not on the JVM's stderr. */
  private static String answer(
      Request request, @Nullable UnaryOperator<String> running, Instrumentation inst) {
    Reply reply;
    try {
      if (running != null) {
        return running.apply(request.encode());
      }
      reply =
          request.attaches()
              ? attach(request, inst)
              : Reply.refusal(Reply.FAILED, "the agent is no longer attached");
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

  private static Attachment begin(
      Options options, Settings settings, Instrumentation inst, Arrival arrival) {
    long startNanos = System.nanoTime();
    HookInjection.ensure(inst);
    PlatformBeans.unlock(inst);
    Attachment attachment = new Attachment(options, settings, inst, arrival, startNanos);
    attachment.load();
    return attachment;
  }
}
