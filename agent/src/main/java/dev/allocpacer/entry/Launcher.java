package dev.allocpacer.entry;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The jar's entry points. A throwable that left {@code premain} would abort the JVM, so none does.
 * Nothing is kept in a static field: after a detach the agent's loader must be collectable.
 */
public final class Launcher {
  private static final int OLDEST_JAVA = 17;

  /** How a request of the command line begins. */
  private static final String REQUEST = "@request ";

  private Launcher() {}

  public static void premain(@Nullable String args, Instrumentation instrumentation) {
    startAgent(args == null ? "" : args, instrumentation, false);
  }

  public static void agentmain(@Nullable String args, Instrumentation instrumentation) {
    startAgent(args == null ? "" : args, instrumentation, true);
  }

  public static void main(String[] args) throws Exception {
    String obstacle = obstacle();
    if (obstacle != null) {
      say(obstacle);
      System.exit(1);
    }
    File jar = jar();
    Class<?> cli = load(JarBytes.inPlace(jar), "dev.allocpacer.cli.Cli");
    Thread.currentThread().setContextClassLoader(cli.getClassLoader());
    System.exit(
        (Integer)
            cli.getMethod("run", String[].class, Path.class).invoke(null, args, jar.toPath()));
  }

  private static void startAgent(String args, Instrumentation instrumentation, boolean attached) {
    String obstacle;
    try {
      obstacle = obstacle();
      if (obstacle == null) {
        obstacle = attached ? shortageNow(args) : shortageAtStart();
        if (obstacle == null) {
          callAgent(attached ? "agentmain" : "premain", args, instrumentation);
          return;
        } else if (args.startsWith(REQUEST)) {
          String hint = startsAgent(args) ? ". With --force it is loaded anyway" : "";
          if (refuse(args, obstacle + "; nothing was changed" + hint)) {
            return;
          }
        }
      }
    } catch (Throwable e) {
      Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
      obstacle =
          cause instanceof SecurityException
              ? "needs java.security.AllPermission under a security manager: " + cause.getMessage()
              : "could not start: " + cause;
    }
    say(obstacle + "; the application runs unpaced");
  }

  private static void callAgent(String method, String args, Instrumentation instrumentation)
      throws IOException, ReflectiveOperationException, URISyntaxException {
    File jar = jar();
    JarBytes bytes =
        startsAgent(args)
            ? JarBytes.copied(jar, new File(System.getProperty("java.io.tmpdir")))
            : JarBytes.inPlace(jar);
    @SuppressWarnings("unchecked")
    BiPredicate<String, Instrumentation> agent =
        (BiPredicate<String, Instrumentation>)
            load(bytes, "dev.allocpacer.agent.Agent").getMethod(method).invoke(null);
    // An agent that stays has its file closed when its loader is collected.
    if (!agent.test(args, instrumentation)) {
      bytes.close();
    }
  }

  /** A request reads {@code @request ID VERB ARGUMENTS}. */
  private static boolean startsAgent(String args) {
    return !args.startsWith(REQUEST) || isAttach(args) || isForced(args);
  }

  private static boolean isAttach(String args) {
    return args.startsWith(REQUEST) && hasVerb(args, " attach ");
  }

  private static boolean isForced(String args) {
    return args.startsWith(REQUEST) && hasVerb(args, " force-attach ");
  }

  private static boolean hasVerb(String request, String verbInSpaces) {
    return request.startsWith(verbInSpaces, request.indexOf(' ', REQUEST.length()));
  }

  /**
   * Another agent may have filled the heap. A heap that is merely small is left to the agent, which
   * first reads the options: with {@code mode=off} it has nothing to say.
   */
  private static @Nullable String shortageAtStart() {
    long neededBytes = Math.min(RoomToLoad.AGENT_BYTES, Runtime.getRuntime().maxMemory() / 4);
    return shortage(neededBytes, RoomToLoad.freeBytes());
  }

  private static @Nullable String shortageNow(String args) {
    long neededBytes =
        RoomToLoad.neededBytes(
            startsAgent(args) ? RoomToLoad.AGENT_BYTES : RoomToLoad.REQUEST_BYTES);
    // A forced attach too waits a moment for room, and then goes on without.
    long freeBytes =
        RoomToLoad.await(
            neededBytes, isAttach(args) ? RoomToLoad.LONG_WATCH_NANOS : RoomToLoad.WATCH_NANOS);
    String shortage = isForced(args) ? null : shortage(neededBytes, freeBytes);
    if (shortage == null) {
      openJdkImage();
    }
    return shortage;
  }

  private static @Nullable String shortage(long neededBytes, long freeBytes) {
    return freeBytes >= neededBytes
        ? null
        : "the heap has no room for the agent, which needs "
            + (neededBytes >> 20)
            + " MB and found at most "
            + (freeBytes >> 20)
            + " MB free";
  }

  /**
   * The JDK does this once, and if the heap is full then, it can load no more of its own modules'
   * classes. The agent would bring it about later, when the room may be gone.
   */
  private static void openJdkImage() {
    try {
      Class.forName("jdk.internal.module.SystemModuleFinders$SystemImage", true, null);
    } catch (ClassNotFoundException absent) {
      // Another JDK opens it in another way.
    }
  }

  /**
   * Returns false if the command line has no file for the reply. The file's name and form are those
   * of {@code ReplyFile} and {@code Reply}.
   */
  private static boolean refuse(String request, String why) {
    String requestId = request.substring(REQUEST.length(), request.indexOf(' ', REQUEST.length()));
    File file = new File("/tmp/.allocpacer-reply-" + requestId);
    if (!file.isFile()) {
      return false;
    }
    try (OutputStream out = new FileOutputStream(file)) {
      out.write((requestId + " 1\n>" + why + "\n\n").getBytes(StandardCharsets.UTF_8));
      return true;
    } catch (IOException unusable) {
      return false;
    }
  }

  /** Returns why this JVM will not do, or null if it will. */
  private static @Nullable String obstacle() throws ReflectiveOperationException {
    String version = System.getProperty("java.specification.version");
    String vm = System.getProperty("java.vm.name");
    boolean hotSpot =
        vm.contains("HotSpot") || vm.startsWith("OpenJDK") || vm.endsWith("Server VM");
    if (!hotSpot || version.startsWith("1.") || Integer.parseInt(version) < OLDEST_JAVA) {
      return "needs HotSpot " + OLDEST_JAVA + " or newer, but this is " + vm + " " + version;
    }
    try {
      Class.forName("com.sun.management.ThreadMXBean", false, platformLoader());
      return null;
    } catch (ClassNotFoundException absent) {
      return "needs the modules java.management and jdk.management, but this runtime lacks them";
    }
  }

  private static File jar() throws URISyntaxException {
    return new File(Launcher.class.getProtectionDomain().getCodeSource().getLocation().toURI());
  }

  private static Class<?> load(JarBytes jar, String name)
      throws IOException, ReflectiveOperationException {
    return IsolatedLoader.open(jar, platformLoader()).loadClass(name);
  }

  private static ClassLoader platformLoader() throws ReflectiveOperationException {
    return (ClassLoader) ClassLoader.class.getMethod("getPlatformClassLoader").invoke(null);
  }

  private static void say(String message) {
    System.err.println("[allocpacer] " + message.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", " "));
  }
}
