package dev.allocpacer.agent;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.util.List;
import java.util.jar.JarFile;

/**
 * The JVMs that get the agent only because they inherit an application's environment: the JDK's
 * tools and our own command line. An operator who runs one in a container wants no report from it.
 */
final class JdkTools {
  private static final List<String> INHERITED_FLAGS =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

  private JdkTools() {}

  static boolean includeThisJvm() {
    return inheritsAgent() && (isJdkTool() || isOurCommandLine());
  }

  private static boolean inheritsAgent() {
    for (String variable : INHERITED_FLAGS) {
      String flags = System.getenv(variable);
      if (flags != null && flags.contains(jarName())) {
        return true;
      }
    }
    return false;
  }

  private static String jarName() {
    URL jar = JdkTools.class.getProtectionDomain().getCodeSource().getLocation();
    return new File(URI.create(jar.toString())).getName();
  }

  /** A source file run by {@code java} starts in the compiler's module, yet is an application. */
  private static boolean isJdkTool() {
    String module = System.getProperty("jdk.module.main", "");
    return (module.startsWith("jdk.") || module.startsWith("java."))
        && !System.getProperty("sun.java.command", "").contains("com.sun.tools.javac.launcher.");
  }

  /** The command line may be another copy of the jar, under any name. */
  private static boolean isOurCommandLine() {
    String classPath = System.getProperty("java.class.path", "");
    if (!System.getProperty("sun.java.command", "").startsWith(classPath)
        || !new File(classPath).isFile()) {
      return false;
    }
    try (JarFile main = new JarFile(classPath, false)) {
      return main.getEntry("dev/allocpacer/entry/Launcher.class") != null;
    } catch (IOException notAJar) {
      return false;
    }
  }
}
