package dev.allocpacer.cli.demo;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A temporary folder with the applications and the agent, and the JVM that runs in it. Both go when
 * it is closed, and on Ctrl-C.
 */
final class DemoFolder implements AutoCloseable {
  /** The jar is copied because {@code -javaagent} cannot name a path that contains "=". */
  static final String AGENT = "allocpacer.jar";

  private final Path path = Files.createTempDirectory("allocpacer-demo");
  private @Nullable Process process;

  DemoFolder() throws IOException {
    Runtime.getRuntime().addShutdownHook(new Thread(this::clear, "allocpacer-demo-exit"));
  }

  void fill(Path jar) throws IOException {
    Files.copy(jar, path.resolve(AGENT));
    for (Scenario scenario : Scenario.ALL) {
      copy(scenario.application());
    }
  }

  private void copy(Class<?> application) throws IOException {
    String file = application.getName().replace('.', '/') + ".class";
    Files.createDirectories(path.resolve(file).getParent());
    try (InputStream in = DemoFolder.class.getResourceAsStream("/" + file)) {
      Files.copy(Objects.requireNonNull(in, file), path.resolve(file));
    }
  }

  /** Starts a JVM like this one, without the variables that would add flags or agent options. */
  synchronized Process startJava(List<String> arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    builder.command().addAll(arguments);
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("ALLOCPACER_") || name.matches(".*JAVA.*_OPTIONS"));
    process = builder.directory(path.toFile()).redirectErrorStream(true).start();
    return process;
  }

  String read(String file) throws IOException {
    return Files.readString(path.resolve(file));
  }

  @Override
  public void close() {
    clear();
  }

  private synchronized void clear() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
    try (Stream<Path> files = Files.walk(path)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    } catch (IOException gone) {
      // Cleared already, or left to the system's own cleaning of temporary files.
    }
  }
}
