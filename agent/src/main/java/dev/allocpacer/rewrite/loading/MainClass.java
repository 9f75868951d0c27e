package dev.allocpacer.rewrite.loading;

import java.io.IOException;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Finds the class that the launcher runs. */
public final class MainClass {
  private MainClass() {}

  /** Returns its internal name, or an empty one if the command does not tell. */
  public static String ofThisJvm() {
    return of(
        System.getProperty("sun.java.command", ""), System.getProperty("java.class.path", ""));
  }

  static String of(String command, String classPath) {
    // With -jar, the jar is both the class path and the command's first word.
    if (!classPath.isEmpty() && command.concat(" ").startsWith(classPath.concat(" "))) {
      return inManifestOf(classPath).replace('.', '/');
    }
    String word = command.substring(0, command.concat(" ").indexOf(' '));
    return word.substring(word.indexOf('/') + 1).replace('.', '/');
  }

  private static String inManifestOf(String jar) {
    try (JarFile file = new JarFile(jar, false)) {
      Manifest manifest = file.getManifest();
      String name =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
      return name == null ? "" : name.trim();
    } catch (IOException unreadable) {
      return "";
    }
  }
}
