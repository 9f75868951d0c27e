package dev.allocpacer.it.harness;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.opentest4j.TestAbortedException;

/**
 * Gives each test class a folder in {@code target/forks}, which no later run overwrites. When a
 * test fails, it prints the logs that the test's processes wrote, since a CI machine's disk may not
 * outlive the build. JUnit finds it as a service, and applies it to every integration test.
 */
public final class FailedForks implements BeforeAllCallback, BeforeEachCallback, AfterEachCallback {
  private static final Set<String> LOGS =
      Set.of("command.txt", "stdout.txt", "stderr.txt", "threads.txt", Outcome.GC_LOG);
  private static final int SHOWN_CHARACTERS = 3000;

  /** All tests of a class run on one thread. */
  private final ThreadLocal<Path> folder = new ThreadLocal<>();

  private final ThreadLocal<Long> startMillis = new ThreadLocal<>();

  @Override
  public void beforeAll(ExtensionContext context) {
    String name = context.getRequiredTestClass().getName();
    folder.set(Build.enterTest(name.replace("dev.allocpacer.it.", "")));
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    startMillis.set(System.currentTimeMillis());
  }

  @Override
  public void afterEach(ExtensionContext context) throws IOException {
    if (context.getExecutionException().filter(FailedForks::isFailure).isPresent()) {
      System.out.println(
          context.getRequiredTestMethod().getName()
              + " failed."
              + logsSince(folder.get(), startMillis.get()));
    }
  }

  private static boolean isFailure(Throwable thrown) {
    return !(thrown instanceof TestAbortedException);
  }

  /** Returns the path and the end of each log below a folder that was written since this time. */
  static String logsSince(Path folder, long epochMillis) throws IOException {
    if (Files.notExists(folder)) {
      return "";
    }
    List<Path> logs;
    try (Stream<Path> files = Files.walk(folder, 2)) {
      logs =
          files
              .filter(file -> LOGS.contains(file.getFileName().toString()))
              .filter(file -> file.toFile().length() > 0)
              // A file's time comes from a coarser clock.
              .filter(file -> file.toFile().lastModified() > epochMillis - 20)
              .sorted()
              .toList();
    }
    StringBuilder text = new StringBuilder();
    for (Path log : logs) {
      String all = new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
      text.append("\n--- ").append(log).append('\n');
      text.append(all, Math.max(0, all.length() - SHOWN_CHARACTERS), all.length());
    }
    return text.toString();
  }
}
