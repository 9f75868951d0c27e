package dev.allocpacer.it.safety;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The JVM's own verifier passes whole libraries after the agent has rewritten them. */
class VerificationIT {
  private static final String RUNTIMES = "{kotlin-stdlib,scala-library,groovy,guava,junit}";

  /** Links every class of the jars in its arguments, or with none of java.base. */
  static final class LinksEverything {
    public static void main(String[] args) throws IOException {
      InAgentsJvm.awaitAgent();
      List<String> names = new ArrayList<>();
      if (args.length == 0) {
        names.addAll(classesUnder(Path.of(URI.create("jrt:/java.base"))));
      }
      for (String jar : args) {
        try (FileSystem files = FileSystems.newFileSystem(Path.of(jar))) {
          names.addAll(classesUnder(files.getPath("/")));
        }
      }
      // Several threads, so that a deadlock or a circularity in loading has its chance.
      long linked = names.parallelStream().filter(LinksEverything::link).count();
      System.out.printf("{\"classes\":%d,\"linked\":%d}%n", names.size(), linked);
    }

    private static List<String> classesUnder(Path root) throws IOException {
      try (Stream<Path> files = Files.walk(root)) {
        return files
            .map(file -> root.relativize(file).toString())
            .filter(file -> file.endsWith(".class") && !file.contains("-"))
            .map(file -> file.substring(0, file.lastIndexOf('.')).replace('/', '.'))
            .distinct()
            .toList();
      }
    }

    private static boolean link(String name) {
      try {
        // Reflection links a class without initialising it.
        Class.forName(name, false, ClassLoader.getSystemClassLoader()).getDeclaredConstructors();
        return true;
      } catch (ClassNotFoundException | NoClassDefFoundError optionalDependency) {
        return false;
      }
    }
  }

  @ParameterizedTest
  @MethodSource("dev.allocpacer.it.harness.Jdk#all")
  void everyClassOfJavaBaseVerifies(Jdk jdk) {
    Fork fork =
        Fork.on(jdk).flags("-XX:+UnlockDiagnosticVMOptions", "-XX:+BytecodeVerificationLocal");
    assertVerified(fork, 1.0);
  }

  @Test
  void everyClassOfTheKotlinScalaAndGroovyRuntimesGuavaAndJunit3Verifies() {
    String[] jars = Build.libraries(RUNTIMES).stream().map(Path::toString).toArray(String[]::new);
    assertVerified(Fork.on(Jdk.newest()).libraries(RUNTIMES, "failureaccess"), 0.98, jars);
  }

  private static void assertVerified(Fork fork, double linkedShare, String... jars) {
    Outcome outcome =
        fork.agentWithReport("include=*").main(LinksEverything.class, jars).run().succeeded();
    assertThat(outcome.stderr()).isEmpty();
    long classes = outcome.jsonLine().get("classes").asLong();
    assertThat(classes).isGreaterThan(5000);
    assertThat(outcome.jsonLine().get("linked").asDouble())
        .isGreaterThanOrEqualTo(linkedShare * classes);
    JsonNode rewriting = outcome.report().get("rewriting");
    assertThat(rewriting.get("failedClasses").asLong()).isZero();
    assertThat(rewriting.get("classes").asLong()).isGreaterThan(classes / 6);
  }
}
