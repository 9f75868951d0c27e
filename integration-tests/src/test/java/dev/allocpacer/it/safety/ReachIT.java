package dev.allocpacer.it.safety;

import static dev.allocpacer.it.safety.InAgentsJvm.LOW_LIMIT;
import static dev.allocpacer.it.safety.Verdicts.assertDone;
import static dev.allocpacer.it.safety.Verdicts.assertDoneAndPaced;
import static dev.allocpacer.it.safety.Verdicts.waitsOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Allocation reaches a hook, wherever it hides. */
class ReachIT {
  /** Has C2 compile each call, then repeats it on a thread of its own name. */
  static final class RunsEachCall {
    private static final int CALLS_FOR_C2 = 20_000;
    private static final int MAX_CALLS = 2_000_000;

    public static void main(String[] args) throws InterruptedException {
      InAgentsJvm.awaitAgent();
      for (HiddenAllocation way : HiddenAllocation.values()) {
        repeat(way.call, CALLS_FOR_C2);
        InAgentsJvm.repeatUntilItWaits(
            "limited-" + way, MAX_CALLS, i -> InAgentsJvm.sink = way.call.get());
      }
      System.out.println("done");
    }

    private static void repeat(Supplier<Object> call, long times) {
      for (long i = 0; i < times; i++) {
        InAgentsJvm.sink = call.get();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("dev.allocpacer.it.harness.Jdk#all")
  void intrinsicsReflectionAndHiddenClassesArePacedWhenCompiled(Jdk jdk) {
    Outcome outcome =
        Jit.compilingInStep(jdk, "*HiddenAllocation*::*")
            .agentWithReport("limit=limited-*:1MB/s", "max-delay=50ms")
            .main(RunsEachCall.class)
            .run();
    assertDone(outcome);
    assertThat(HiddenAllocation.values())
        .filteredOn(way -> waitsOf(outcome, "limited-" + way) == 0)
        .isEmpty();
  }

  static final class LoopsFromTheStart {
    private static volatile boolean stop;

    public static void main(String[] args) {
      Thread main = Thread.currentThread();
      new Thread(() -> stopOnceItWaits(main)).start();
      while (!stop) {
        InAgentsJvm.sink = new byte[1024];
      }
      System.out.println("done");
    }

    private static void stopOnceItWaits(Thread main) {
      UnhookedHogs.awaitWait(main);
      stop = true;
    }
  }

  @Test
  void aLoopEnteredAtTheStartOfMainIsPaced() {
    assertDoneAndPaced(
        Fork.on(Jdk.newest())
            .agentWithReport("limit=main:1MB/s")
            .main(LoopsFromTheStart.class)
            .run());
  }

  /** Nearly all of its bytes come from a constructor reference, where no hook can go. */
  static final class UsesAConstructorReference {
    public static void main(String[] args) throws InterruptedException {
      InAgentsJvm.awaitAgent();
      Supplier<Object> hidden = Wide::new;
      InAgentsJvm.repeatUntilItWaits(
          "limited", 1 << 22, i -> InAgentsJvm.sink = i % 1024 == 0 ? new Object() : hidden.get());
      System.out.println("done");
    }
  }

  record Wide(long a, long b, long c, long d, long e, long f) {
    Wide() {
      this(1, 2, 3, 4, 5, 6);
    }
  }

  @Test
  void whatAHiddenClassAllocatesIsChargedAtTheThreadsOtherSites() {
    // The hooked sites allocate 64 KB, which is within the burst; the hidden class 256 MB.
    assertDoneAndPaced(
        Fork.on(Jdk.oldest())
            .agentWithReport("limit=limited:2MB/s", "max-delay=50ms")
            .main(UsesAConstructorReference.class)
            .run());
  }

  @Test
  void anExcludedClassIsNotPaced() {
    Outcome outcome =
        Fork.on(Jdk.oldest())
            .agentWithReport(LOW_LIMIT, "include=dev.allocpacer.it.*", "exclude=*.InAgentsJvm")
            .main(InAgentsJvm.class)
            .run();
    assertDone(outcome);
    assertThat(outcome.report().at("/pacing/waits").asLong()).isZero();
  }
}
