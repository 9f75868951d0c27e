package dev.allocpacer.it.safety;

import static dev.allocpacer.it.safety.InAgentsJvm.LOW_LIMIT;
import static dev.allocpacer.it.safety.Verdicts.assertDone;
import static dev.allocpacer.it.safety.Verdicts.assertDoneAndPaced;
import static dev.allocpacer.it.safety.Verdicts.assertDoneWithOneLine;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PackagingIT {
  private static final int JAVA_8_CLASS_VERSION = 52;

  @Test
  void theJarShowsOnlyItsEntryClassesAndTheyLoadOnJava8() throws IOException {
    assertThat(Files.size(Build.agentJar())).isLessThan(12_000_000);
    try (JarFile jar = new JarFile(Build.agentJar().toFile())) {
      assertThat(jar.getManifest().getMainAttributes().getValue("Implementation-Version"))
          .matches("\\d+\\.\\d+\\.\\d+.*");
      for (JarEntry entry : Collections.list(jar.entries())) {
        assertThat(entry.getName())
            .matches(
                "META-INF/(MANIFEST.MF|THIRD-PARTY)?|hidden/.*\\.data|packed\\.data|dev/allocpacer/entry/[^/]*\\.class");
        if (entry.getName().endsWith(".class")) {
          assertThat(jar.getInputStream(entry).readAllBytes()[7] + 0)
              .isEqualTo(JAVA_8_CLASS_VERSION);
        }
      }
    }
  }

  /** The JDK keeps it in one array, and above this size ZGC keeps up to 32 MB for that alone. */
  @Test
  void theJarsDirectoryIsASmallObject() throws IOException {
    ByteBuffer zip = ByteBuffer.wrap(Files.readAllBytes(Build.agentJar()));
    int directoryBytes = zip.order(ByteOrder.LITTLE_ENDIAN).getInt(zip.limit() - 10);
    assertThat(directoryBytes).isBetween(1, 250_000);
  }

  static final class AwaitsInput {
    public static void main(String[] args) throws IOException {
      System.out.println("running");
      System.in.read();
      InAgentsJvm.main(args);
    }
  }

  @Test
  void aRenamedJarMayBeOverwrittenAndDeletedWhileTheApplicationRuns() throws IOException {
    Path copy = Build.newFolder("with space #1 %20").resolve("pacer");
    Files.copy(Build.agentJar(), copy);
    try (Child child =
        Fork.on(Jdk.newest())
            .agentJar(copy)
            .agentWithReport(LOW_LIMIT)
            .main(AwaitsInput.class)
            .start()) {
      child.awaitLine("running");
      Files.writeString(copy, "a deployment's half-written jar");
      Files.delete(copy);
      child.send("go");
      assertDoneAndPaced(child.await());
    }
  }

  /** Calls the entry point in a JVM that claims to be another. */
  static final class Pretends {
    public static void main(String[] args) throws ReflectiveOperationException {
      System.setProperty(args[0], args[1]);
      Class.forName("dev.allocpacer.entry.Launcher")
          .getMethod("premain", String.class, Instrumentation.class)
          .invoke(null, null, null);
      System.out.println("done");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "java.specification.version, 1.8",
    "java.specification.version, 11",
    "java.vm.name, Eclipse OpenJ9 VM"
  })
  void anOlderOrOtherJvmGetsOneLine(String property, String value) {
    Outcome outcome =
        Fork.on(Jdk.oldest())
            .classPath(Build.agentJar())
            .main(Pretends.class, property, value)
            .run();
    assertDoneWithOneLine(outcome, "needs HotSpot 17", value, "runs unpaced");
  }

  @Test
  void aRuntimeImageWithoutTheManagementModulesGetsOneLine() {
    Jdk jdk = Jdk.oldest();
    Path image = Build.newFolder("jlink").resolve("image");
    Child.run(
            jdk.tool("jlink").toString(),
            "-J-XX:TieredStopAtLevel=1",
            "--add-modules=java.instrument",
            "--output=" + image)
        .succeeded();
    Outcome outcome = Fork.on(new Jdk(jdk.version(), image)).agent().main(InAgentsJvm.class).run();
    assertDoneWithOneLine(outcome, "jdk.management", "runs unpaced");
    assertThat(outcome.stderr().lines()).hasSize(1);
  }

  @Test
  void theAgentPacesWithNoModulesButThoseItNames() {
    Outcome outcome =
        Fork.on(Jdk.newest())
            .flags("--limit-modules=java.instrument,jdk.management")
            .agentWithReport(LOW_LIMIT)
            .main(InAgentsJvm.class)
            .run();
    assertDoneAndPaced(outcome);
  }

  @Test
  void theApplicationsOwnCopiesOfOurLibrariesAreNeverUsed() throws IOException {
    Path broken = Build.newFolder("broken-libraries");
    for (String name : new String[] {"org/objectweb/asm/ClassReader", "org/slf4j/LoggerFactory"}) {
      Files.createDirectories(broken.resolve(name).getParent());
      Files.writeString(broken.resolve(name + ".class"), "not a class");
    }
    Outcome outcome =
        Fork.on(Jdk.oldest())
            .classPath(broken)
            .agentWithReport(LOW_LIMIT, "prometheus=0")
            .main(InAgentsJvm.class)
            .run();
    assertDone(outcome);
    assertThat(outcome.report().at("/pacing/waits").asLong()).isPositive();
  }
}
