package dev.allocpacer.it.safety;

import static dev.allocpacer.it.safety.InAgentsJvm.LOW_LIMIT;
import static dev.allocpacer.it.safety.Verdicts.assertDone;
import static dev.allocpacer.it.safety.Verdicts.assertDoneAndPaced;
import static dev.allocpacer.it.safety.Verdicts.waitsOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Allocation reaches a hook, wherever it hides. */
class ReachIT {
  /** Has C2 compile each call, then repeats it on a thread of its own name. */
  static final class RunsEachCall {
    private static final int CALLS_FOR_C2 = 20_000;

    public static void main(String[] args) throws InterruptedException {
      InAgentsJvm.awaitAgent();
      for (HiddenAllocation way : HiddenAllocation.values()) {
        repeat(way.call, CALLS_FOR_C2);
        long before = InAgentsJvm.allocatedBytes();
        repeat(way.call, 1000);
        long calls = 1000L * InAgentsJvm.CHURN_BYTES / (InAgentsJvm.allocatedBytes() - before);
        InAgentsJvm.onThread("limited-" + way, () -> repeat(way.call, calls));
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
            .agentWithReport("limit=limited-*:20MB/s")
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
      new Thread(LoopsFromTheStart::stopLater).start();
      while (!stop) {
        InAgentsJvm.sink = new byte[1024];
      }
      System.out.println("done");
    }

    private static void stopLater() {
      InAgentsJvm.awaitAgent();
      LockSupport.parkNanos(500_000_000);
      stop = true;
    }
  }

  @Test
  void aLoopEnteredAtTheStartOfMainIsPaced() {
    assertDoneAndPaced(
        Fork.on(Jdk.newest())
            .agentWithReport("limit=main:20MB/s")
            .main(LoopsFromTheStart.class)
            .run());
  }

  /** Nearly all of its bytes come from a constructor reference, where no hook can go. */
  static final class UsesAConstructorReference {
    public static void main(String[] args) throws InterruptedException {
      InAgentsJvm.awaitAgent();
      Supplier<Object> hidden = Wide::new;
      InAgentsJvm.onThread(
          "limited",
          () -> {
            for (int i = 0; i < 1 << 19; i++) {
              InAgentsJvm.sink = i % 16 == 0 ? new Object() : hidden.get();
            }
          });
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
    // The hooked sites allocate 0.5 MB, which is within the burst; the hidden class 30 MB.
    assertDoneAndPaced(
        Fork.on(Jdk.oldest())
            .agentWithReport("limit=limited:40MB/s")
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
