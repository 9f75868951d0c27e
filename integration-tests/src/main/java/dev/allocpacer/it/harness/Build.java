package dev.allocpacer.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Where {@code mvn package} put things. */
public final class Build {
  /** For {@link #libraries}: Spring Boot with Tomcat and Actuator. */
  public static final String SPRING_BOOT =
      "{spring-*,tomcat-embed-*,jakarta.annotation-api,micrometer-*,HdrHistogram,LatencyUtils,"
          + "jackson-*,logback-*,log4j-*,*slf4j*,snakeyaml}";

  /** For {@link #libraries}: Jetty, H2 and Jackson. */
  public static final String JETTY_H2_JACKSON =
      "{jetty-*,slf4j-api,h2,jackson-core,jackson-databind,jackson-annotations}";

  /** The name of the test that this thread runs, or an empty string. */
  private static final ThreadLocal<String> TEST = ThreadLocal.withInitial(() -> "");

  private Build() {}

  /** Returns {@code integration-tests/target}. */
  public static Path target() {
    try {
      return Path.of(Build.class.getProtectionDomain().getCodeSource().getLocation().toURI())
          .resolve("..")
          .normalize();
    } catch (URISyntaxException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Returns the root of the source tree. */
  public static Path root() {
    return target().resolve("../..").normalize();
  }

  public static Path agentJar() {
    return root().resolve("agent/target/allocpacer.jar");
  }

  /** Returns the jar of one dependency of this module, such as {@code org.jacoco.agent}. */
  public static Path library(String artifactId) {
    return libraries(artifactId).get(0);
  }

  /** Returns the dependencies whose artifact ids match these globs, such as {@code netty-*}. */
  public static List<Path> libraries(String... globs) {
    Path folder = target().resolve("lib");
    Set<Path> jars = new TreeSet<>();
    for (String glob : globs) {
      try (DirectoryStream<Path> matches = Files.newDirectoryStream(folder, glob + ".jar")) {
        List<Path> found = new ArrayList<>();
        matches.forEach(found::add);
        if (found.isEmpty()) {
          throw new IllegalArgumentException("no jar in " + folder + " matches " + glob);
        }
        jars.addAll(found);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return List.copyOf(jars);
  }

  /** Has this thread's new folders made in {@code target/forks/NAME}, and returns that path. */
  static Path enterTest(String name) {
    TEST.set(name);
    return forks();
  }

  private static Path forks() {
    return target().resolve("forks").resolve(TEST.get());
  }

  /** Makes an empty folder under {@code target/forks}, which stays for a look after a failure. */
  public static Path newFolder(String prefix) {
    try {
      return Files.createTempDirectory(Files.createDirectories(forks()), prefix + "-");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** In continuous integration a missing JDK or tool is a failure instead of a skipped test. */
  public static boolean isCi() {
    return Boolean.parseBoolean(System.getenv("CI"));
  }
}
