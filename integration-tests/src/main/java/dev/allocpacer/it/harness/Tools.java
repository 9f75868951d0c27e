package dev.allocpacer.it.harness;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Programs outside the JDK that some tests need. */
public final class Tools {
  private Tools() {}

  /** Looks on the PATH. A test skips itself when this is empty, which with CI=true it never is. */
  public static Optional<Path> find(String program) {
    Optional<Path> found =
        Pattern.compile(File.pathSeparator)
            .splitAsStream(System.getenv().getOrDefault("PATH", ""))
            .map(folder -> Path.of(folder, program))
            .filter(Files::isExecutable)
            .findFirst();
    if (found.isEmpty() && Build.isCi()) {
      throw new IllegalStateException("CI=true, but " + program + " is not on the PATH");
    }
    return found;
  }
}
