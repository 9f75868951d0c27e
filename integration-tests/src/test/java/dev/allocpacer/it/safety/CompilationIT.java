package dev.allocpacer.it.safety;

import static dev.allocpacer.it.safety.Verdicts.waitsOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Hooks leave the JIT its optimisations. */
class CompilationIT {
  private static final int CALLS_FOR_C2 = 50_000;

  record Point(long x, long y) {}

  static final class Hot {
    private static final Object LOCK = new Object();
    private static boolean surprise;

    static long eliminated(int i) {
      Point point = new Point(i, i + 1L);
      long[] pair = {point.x(), point.y()};
      Long boxed = pair[0] + 1000;
      return boxed + pair[1];
    }

    static Object underMonitors(int i) {
      synchronized (new Object()) {
        synchronized (LOCK) {
          return i < 0 ? new Object() : new Point(i, i);
        }
      }
    }

    static Object array(int i) {
      return new byte[i & 15];
    }

    static Object insideJdk(int i) {
      return Long.valueOf(1000L + i);
    }

    /** Shows that the log does report a branch that C2 had pruned. */
    static Object control() {
      return surprise ? "taken" : LOCK;
    }

    static void runAll() {
      for (int i = 0; i < CALLS_FOR_C2; i++) {
        InAgentsJvm.sink = underMonitors(i);
        InAgentsJvm.sink = array(i);
        InAgentsJvm.sink = insideJdk(i);
        InAgentsJvm.sink = control();
      }
    }
  }

  static final class Arms {
    public static void main(String[] args) throws ReflectiveOperationException {
      InAgentsJvm.awaitAgent();
      Hot.runAll();
      Method arm = Class.forName("java.lang.AllocPacerHook3").getMethod("arm", boolean.class);
      Hot.surprise = true;
      for (int i = 0; i < 3; i++) {
        arm.invoke(null, true);
        Hot.runAll();
        arm.invoke(null, false);
      }
    }
  }

  @ParameterizedTest
  @MethodSource("dev.allocpacer.it.harness.Jdk#all")
  void armingDiscardsTheApplicationsHookedMethodsOnceAndNeverTheJdks(Jdk jdk) throws IOException {
    Outcome outcome =
        compiling(jdk)
            .flags("-Xlog:jit+compilation=debug,monitormismatch:file=jit.log")
            .agentWithReport()
            .main(Arms.class)
            .run()
            .succeeded();
    List<String> log = Files.readAllLines(outcome.folder().resolve("jit.log"));
    assertThat(log).filteredOn(line -> line.contains("monitormismatch")).isEmpty();
    for (String method : List.of("underMonitors", "array")) {
      // Compiled without its hooks, discarded, and compiled with them.
      assertThat(c2Lines(log, method))
          .extracting(line -> line.contains("made not entrant"))
          .as("C2's compilations of %s", method)
          .containsExactly(false, true, false);
    }
    assertThat(c2Lines(log, "insideJdk")).singleElement().asString().doesNotContain("not entrant");
    assertThat(c2Lines(log, "control")).anyMatch(line -> line.contains("made not entrant"));
    assertThat(log).noneMatch(line -> line.contains("Hot::") && line.contains("SKIPPED"));
  }

  private static List<String> c2Lines(List<String> log, String method) {
    return log.stream()
        .filter(line -> line.matches(".* 4 +\\S*Hot::" + method + " .*"))
        .filter(line -> !line.contains("made zombie"))
        .toList();
  }

  static final class Eliminates {
    private static volatile long total;

    public static void main(String[] args) throws InterruptedException {
      InAgentsJvm.awaitAgent();
      run(CALLS_FOR_C2);
      InAgentsJvm.onThread(
          "limited",
          () -> {
            long before = InAgentsJvm.allocatedBytes();
            run(10_000_000);
            total = InAgentsJvm.allocatedBytes() - before;
          });
      System.out.println("{\"bytes\":" + total + "}");
    }

    private static void run(int times) {
      long sum = 0;
      for (int i = 0; i < times; i++) {
        sum += Hot.eliminated(i);
      }
      total = sum;
    }
  }

  @ParameterizedTest
  @MethodSource("dev.allocpacer.it.harness.Jdk#all")
  void objectsThatC2EliminatesStayEliminatedAndAreNeverCharged(Jdk jdk) {
    Outcome outcome =
        compiling(jdk).agentWithReport("limit=limited:20MB/s").main(Eliminates.class).run();
    // Allocated, they would come to 880 MB.
    assertThat(outcome.succeeded().jsonLine().get("bytes").asLong()).isLessThan(1 << 20);
    assertThat(waitsOf(outcome, "limited")).isZero();
  }

  /** Each hot method is compiled on its own, and its caller waits for that. */
  private static Fork compiling(Jdk jdk) {
    return Jit.compilingInStep(jdk, "*$Hot::*").flags("-XX:CompileCommand=dontinline,*$Hot::*");
  }
}
