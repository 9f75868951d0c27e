package dev.allocpacer.it.safety;

import static dev.allocpacer.it.safety.InAgentsJvm.LOW_LIMIT;
import static dev.allocpacer.it.safety.Verdicts.assertDone;
import static dev.allocpacer.it.safety.Verdicts.assertDoneAndPaced;
import static dev.allocpacer.it.safety.Verdicts.assertDoneWithOneLine;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.logging.LogManager;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What an application finds in its JVM is the same with the agent as without. */
class BystanderIT {
  /** The last release that has a security manager. */
  private static final int LAST_WITH_SECURITY_MANAGER = 23;

  public static final class OwnLogging extends LogManager {}

  static final class LooksAround {
    public static void main(String[] args) {
      InAgentsJvm.awaitStateFile();
      System.setProperty("java.util.logging.manager", OwnLogging.class.getName());
      Module application = LooksAround.class.getModule();
      ClassLoader loader = LooksAround.class.getClassLoader();
      System.out.println("own logging " + (LogManager.getLogManager() instanceof OwnLogging));
      System.out.println("opened " + Object.class.getModule().isOpen("java.lang", application));
      System.out.println("sees ASM " + loader.getResource("org/objectweb/asm/Type.class"));
      System.out.println("sharing " + System.getProperty("java.vm.info").contains("sharing"));
      Thread.getAllStackTraces().keySet().stream()
          .filter(thread -> !thread.isDaemon())
          .forEach(thread -> System.out.println("keeps the JVM alive: " + thread.getName()));
      Runtime.getRuntime().addShutdownHook(new Thread(InAgentsJvm::churn));
      InAgentsJvm.churn();
      System.exit(7);
    }
  }

  @ParameterizedTest
  @MethodSource("dev.allocpacer.it.harness.Jdk#all")
  void aHealthyApplicationSeesNothingOfTheAgentAndStderrStaysEmpty(Jdk jdk) {
    Outcome alone = Fork.on(jdk).main(LooksAround.class).run();
    Outcome beside =
        Fork.on(jdk).agent("report=none", "state-dir=state").main(LooksAround.class).run();
    assertThat(beside.stderr()).isEmpty();
    assertThat(beside.stdout()).contains("own logging true").isEqualTo(alone.stdout());
    assertThat(beside.exitCode()).isEqualTo(7);
  }

  @Test
  void loadedTwiceItPacesOnceWithTheFirstOptions() {
    Outcome outcome =
        Fork.on(Jdk.newest())
            .env(
                "JAVA_TOOL_OPTIONS",
                "'-javaagent:%s=%s,report=report.json'".formatted(Build.agentJar(), LOW_LIMIT))
            .agent()
            .main(InAgentsJvm.class)
            .run();
    assertDoneWithOneLine(outcome, "twice");
    assertThat(outcome.report().at("/pacing/waits").asLong()).isPositive();
  }

  @Test
  void withNowhereToWriteItStillPaces() throws IOException {
    Path notAFolder = Files.createFile(Build.newFolder("read-only").resolve("tmp"));
    Outcome outcome =
        Fork.on(Jdk.oldest())
            .property("java.io.tmpdir", notAFolder)
            .agentWithReport(LOW_LIMIT)
            .main(InAgentsJvm.class)
            .run();
    assertDone(outcome);
    assertThat(outcome.agentLines()).hasSizeLessThanOrEqualTo(1);
    assertThat(outcome.report().at("/pacing/waits").asLong()).isPositive();
  }

  static final class Unprivileged {
    public static void main(String[] args) {
      InAgentsJvm.churn();
      System.out.println("done");
    }
  }

  @Test
  void aSecurityManagerThatGrantsNothingCostsOneLine() {
    assertDoneWithOneLine(
        secured().agent().main(Unprivileged.class).run(), "AllPermission", "runs unpaced");
  }

  static final class SecuresItself {
    @SuppressWarnings("removal")
    public static void main(String[] args) {
      InAgentsJvm.awaitAgent();
      System.setSecurityManager(new SecurityManager());
      InAgentsJvm.churn();
      System.out.println("done");
    }
  }

  @Test
  void aSecurityManagerInstalledLaterDoesNotStopPacing() {
    assertDoneAndPaced(
        secured()
            .property("java.security.manager", "allow")
            .agentWithReport(LOW_LIMIT)
            .main(SecuresItself.class)
            .run());
  }

  private static Fork secured() {
    assumeTrue(Jdk.oldest().version() <= LAST_WITH_SECURITY_MANAGER);
    return Fork.on(Jdk.oldest()).flags("-Djava.security.manager");
  }

  static final class DefinesFutureClasses {
    public static void main(String[] args) throws Exception {
      InAgentsJvm.awaitAgent();
      byte[] future = InAgentsJvm.class.getResourceAsStream("Verdicts.class").readAllBytes();
      future[7] = 120;
      for (int i = 0; i < 3; i++) {
        try {
          new Definer().define(future);
        } catch (UnsupportedClassVersionError expected) {
          System.out.println("refused by the JVM");
        }
      }
      InAgentsJvm.main(args);
    }
  }

  static final class Definer extends ClassLoader {
    void define(byte[] classFile) {
      defineClass(null, classFile, 0, classFile.length);
    }
  }

  @Test
  void classesThatMakeTheRewriterThrowCostOneLineAndOthersAreStillPaced() {
    Outcome outcome =
        Fork.on(Jdk.newest()).agentWithReport(LOW_LIMIT).main(DefinesFutureClasses.class).run();
    assertDoneWithOneLine(outcome, "cannot rewrite", "120");
    assertThat(outcome.report().at("/rewriting/failedClasses").asLong()).isEqualTo(3);
    assertThat(outcome.report().at("/pacing/waits").asLong()).isPositive();
  }
}
