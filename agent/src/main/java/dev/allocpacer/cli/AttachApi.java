package dev.allocpacer.cli;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import com.sun.tools.attach.VirtualMachineDescriptor;
import dev.allocpacer.state.Reply;
import dev.allocpacer.state.ReplyFile;
import dev.allocpacer.state.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Talks to a JVM through the JDK's attach API, and words its failures. */
final class AttachApi {
  /** HotSpot drops the connection if the jar's path and the arguments are longer together. */
  private static final int MAX_LOAD_BYTES = 1024;

  /** Longer than the agent itself waits for its start-up. */
  private static final int PATIENCE_SECONDS = 90;

  /**
   * Releases up to this one look in their own /tmp if the target's pid is the same inside and
   * outside.
   */
  private static final int LAST_TO_USE_OWN_TMP = 21;

  private static final String AT_START = "start it with -javaagent:allocpacer.jar instead";

  private AttachApi() {}

  /** Returns the command line of each JVM that publishes performance data, by pid. */
  static Map<Long, String> listed() {
    return isPresent() ? Calls.listed() : Map.of();
  }

  /** Returns the agent's state file, or an empty text if it has none; nothing if no agent runs. */
  static Optional<String> runningAgent(JvmProcess jvm) {
    requireAttachable(jvm);
    return Optional.ofNullable(Calls.agentProperty(jvm, Request.RUNNING_PROPERTY));
  }

  /** Loads the jar, which starts an agent or passes the request to the one that runs. */
  static Reply load(JvmProcess jvm, Path jar, Request request) {
    requireAttachable(jvm);
    if (jar.toString().contains("=")) {
      throw new CommandFailure("a JVM cannot load a jar whose path has a =; copy it elsewhere");
    }
    if ((jar + "=" + request.encode()).getBytes(StandardCharsets.UTF_8).length > MAX_LOAD_BYTES) {
      throw new CommandFailure(
          Reply.BAD_USAGE, "the options are too long to send; put them in a file named by config=");
    }
    Path itsJar = Proc.isAvailable() ? new Proc(jvm.pid()).reach(jar) : jar;
    if (Files.notExists(itsJar)) {
      throw new CommandFailure(
          "JVM %d cannot see %s; copy the jar to that path in its container"
              .formatted(jvm.pid(), jar));
    }
    if (!Proc.isAvailable()) {
      return Calls.load(jvm, jar, request, () -> null);
    }
    try (ReplyFile file = new Proc(jvm.pid()).replyFile(request)) {
      return Calls.load(jvm, jar, request, file::read);
    }
  }

  private static boolean isPresent() {
    return ModuleLayer.boot().findModule("jdk.attach").isPresent();
  }

  private static void requireAttachable(JvmProcess jvm) {
    if (!isPresent()) {
      throw new CommandFailure("this Java runtime lacks jdk.attach; run the command with a JDK");
    }
    Proc process = new Proc(jvm.pid());
    if (process.status("State").startsWith("T")) {
      throw new CommandFailure("JVM " + jvm.pid() + " is stopped; resume it with kill -CONT");
    }
    if (Proc.isAvailable() && !process.survivesAttach()) {
      throw new CommandFailure(
          "JVM "
              + jvm.pid()
              + " is still starting, or does not allow attaching; try again, or "
              + AT_START);
    }
    if (Proc.isAvailable()) {
      requireSocketFolder(process);
    }
  }

  /**
   * An attempt that cannot find the JVM's socket would have it print thread dumps for ten seconds.
   */
  private static void requireSocketFolder(Proc process) {
    Path tmp = Path.of("/tmp");
    Path itsTmp = process.reach(tmp);
    String obstacle =
        socketObstacle(
            Runtime.version().feature(),
            process.innermostPid() == process.pid()
                && !itsTmp.equals(tmp)
                && Files.isDirectory(itsTmp),
            Files.isDirectory(itsTmp) && !Files.isWritable(itsTmp) && !process.hasAttachSocket());
    if (obstacle != null) {
      throw new CommandFailure("JVM " + process.pid() + " " + obstacle);
    }
  }

  /** Returns why the attach API of this release cannot reach a JVM's socket, or null if it can. */
  static @Nullable String socketObstacle(
      int release, boolean samePidOtherTmp, boolean readOnlyTmp) {
    if (readOnlyTmp) {
      return "has a read-only /tmp, where attaching needs a socket; mount a writable one, or "
          + AT_START;
    }
    return samePidOtherTmp && release <= LAST_TO_USE_OWN_TMP
        ? "has another /tmp, in which Java "
            + release
            + " does not look; run this command inside its container, on Java 25, or with the same /tmp"
        : null;
  }

  /** Apart, so that the rest loads on a runtime without the module. */
  private static final class Calls {
    private interface Call<T> {
      T on(VirtualMachine vm) throws IOException, AgentLoadException, AgentInitializationException;
    }

    static Map<Long, String> listed() {
      Map<Long, String> commands = new HashMap<>();
      for (VirtualMachineDescriptor vm : VirtualMachine.list()) {
        commands.put(Long.valueOf(vm.id()), vm.displayName());
      }
      return commands;
    }

    static String agentProperty(JvmProcess jvm, String key) {
      return call(jvm, vm -> vm.getAgentProperties().getProperty(key));
    }

    static Reply load(
        JvmProcess jvm, Path jar, Request request, Supplier<@Nullable Reply> written) {
      return call(
          jvm,
          vm -> {
            String obstacle =
                request.verb().equals(Request.ATTACH)
                    ? new RoomCheck(command -> diagnose(vm, command), System::nanoTime).obstacle()
                    : null;
            if (obstacle != null) {
              return Reply.refusal(Reply.FAILED, obstacle + Request.NOT_FORCED);
            }
            vm.loadAgent(jar.toString(), request.encode());
            Reply reply = written.get();
            return reply != null ? reply : replyTo(request, vm);
          });
    }

    /** Runs a command of {@code jcmd}'s, through a class that the jar's manifest exports to us. */
    private static String diagnose(VirtualMachine vm, String command) {
      try (InputStream output =
          (InputStream) vm.getClass().getMethod("executeJCmd", String.class).invoke(vm, command)) {
        // On some JDKs this stream fails to read to an offset, as readAllBytes would have it do.
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        output.transferTo(text);
        return text.toString(StandardCharsets.ISO_8859_1);
      } catch (ReflectiveOperationException | IOException untold) {
        return "";
      }
    }

    /** Another operator's reply may have come since. */
    private static Reply replyTo(Request request, VirtualMachine vm) throws IOException {
      Properties properties = vm.getAgentProperties();
      for (String key : properties.stringPropertyNames()) {
        Reply reply =
            key.startsWith(Request.REPLY_PROPERTY)
                ? Reply.decode(request, properties.getProperty(key))
                : null;
        if (reply != null) {
          return reply;
        }
      }
      String version = vm.getSystemProperties().getProperty("java.specification.version", "");
      String silence =
          version.matches("1\\..*|9|1[0-6]")
              ? "it runs Java " + version + "; the agent needs 17 or newer"
              : "the agent did not reply; the JVM's stderr says why";
      return Reply.refusal(Reply.FAILED, silence);
    }

    /** The API has no time limit of its own once it is connected. */
    private static <T> T call(JvmProcess jvm, Call<T> call) {
      FutureTask<T> task =
          new FutureTask<>(
              () -> {
                VirtualMachine vm = VirtualMachine.attach(Long.toString(jvm.pid()));
                try {
                  // If JDK 25's attach listener starts in a full heap, it keeps the error, and the
                  // first command with options crashes the JVM. This one has none, and clears it.
                  diagnose(vm, "VM.version");
                  return call.on(vm);
                } finally {
                  vm.detach();
                }
              });
      Thread caller = new Thread(task, "allocpacer-attach");
      caller.setDaemon(true);
      caller.start();
      try {
        return task.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
      } catch (ExecutionException e) {
        if (e.getCause() instanceof CommandFailure worded) {
          throw worded;
        }
        throw new CommandFailure("JVM " + jvm.pid() + " " + explain(e.getCause()), e);
      } catch (TimeoutException | InterruptedException e) {
        throw new CommandFailure(
            "JVM " + jvm.pid() + " does not answer; the list command shows whether the agent runs",
            e);
      }
    }

    private static String explain(@Nullable Throwable cause) {
      String said = cause == null ? "" : String.valueOf(cause.getMessage()).strip();
      if (said.contains("EnableDynamicAgentLoading")) {
        return "forbids loading agents; restart it with -XX:+EnableDynamicAgentLoading, or "
            + AT_START;
      } else if (said.matches("(?s)java\\.[\\w.]+Error.*")) {
        // The JVM answered with what its own code threw, which a full heap also does in disguise.
        return "could not serve the command, and its heap may be full ("
            + said
            + "); try again. The list command shows whether the agent runs";
      } else if (said.contains("java.instrument") || said.contains("libinstrument")) {
        return "lacks the module java.instrument, which every agent needs (" + said + ")";
      } else if (cause instanceof AttachNotSupportedException && said.contains("doesn't respond")) {
        return "did not answer; it may be stuck in a collection, or does not allow attaching (-XX:+DisableAttachMechanism). Try again, or "
            + AT_START;
      } else if (cause instanceof AttachNotSupportedException) {
        return "does not allow attaching ("
            + said
            + "); remove -XX:+DisableAttachMechanism, or "
            + AT_START;
      } else if (cause instanceof AgentLoadException) {
        return "could not load the jar (" + said + "); its user must be able to read the file";
      }
      return "could not be reached (" + said + "); check that it is running, as your user";
    }
  }
}
