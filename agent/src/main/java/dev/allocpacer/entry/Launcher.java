package dev.allocpacer.entry;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.InvocationTargetException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The jar's entry points. A throwable that left {@code premain} would abort the JVM, so none does.
 * Nothing is kept in a static field: after a detach the agent's loader must be collectable.
 */
public final class Launcher {
  private static final int OLDEST_JAVA = 17;

  private Launcher() {}

  public static void premain(@Nullable String args, Instrumentation instrumentation) {
    startAgent(args, instrumentation, "premain");
  }

  public static void agentmain(@Nullable String args, Instrumentation instrumentation) {
    startAgent(args, instrumentation, "agentmain");
  }

  public static void main(String[] args) throws Exception {
    String obstacle = obstacle();
    if (obstacle != null) {
      say(obstacle);
      System.exit(1);
    }
    File jar = jar();
    Class<?> cli = load(jar, "dev.allocpacer.cli.Cli");
    Thread.currentThread().setContextClassLoader(cli.getClassLoader());
    System.exit(
        (Integer)
            cli.getMethod("run", String[].class, Path.class).invoke(null, args, jar.toPath()));
  }

  private static void startAgent(
      @Nullable String args, Instrumentation instrumentation, String method) {
    String obstacle;
    try {
      obstacle = obstacle();
      if (obstacle == null) {
        File jar = jar();
        load(jar, "dev.allocpacer.agent.Agent")
            .getMethod(method, String.class, Instrumentation.class, Path.class)
            .invoke(null, args == null ? "" : args, instrumentation, jar.toPath());
        return;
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

  private static Class<?> load(File jar, String name)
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
