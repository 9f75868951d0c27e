package dev.allocpacer.it.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ForkIT {
  static final class Collects {
    public static void main(String[] args) {
      System.gc();
      System.out.println("{\"version\":" + Runtime.version().feature() + "}");
    }
  }

  static final class Hangs {
    public static void main(String[] args) throws InterruptedException {
      Thread.currentThread().join();
    }
  }

  @ParameterizedTest
  @MethodSource("dev.allocpacer.it.harness.Jdk#all")
  void everyCollectorStartsAndItsPausesAreReadFromTheLog(Jdk jdk) {
    for (Gc gc : jdk.collectors()) {
      Outcome outcome = Fork.on(jdk).gc(gc).heap("64m").gcLog().main(Collects.class).run();

      assertThat(outcome.succeeded().jsonLine().get("version").asInt()).isEqualTo(jdk.version());
      assertThat(outcome.gcLog().pauses()).as(gc.label()).isNotEmpty();
    }
  }

  @Test
  void aJvmThatHangsIsKilledAtItsTimeLimitAndItsLogsAreKept() throws IOException {
    long startMillis = System.currentTimeMillis();
    try (Child child =
        Fork.on(Jdk.oldest()).timeout(Duration.ofMillis(300)).main(Hangs.class).start()) {
      assertThatThrownBy(child::await).hasMessageStartingWith("timed out");
      assertThat(child.isAlive()).isFalse();
      assertThat(child.folder().getParent()).hasFileName("harness.ForkIT");
      assertThat(child.folder().resolve("threads.txt")).exists();
      assertThat(FailedForks.logsSince(child.folder().getParent(), startMillis))
          .contains(child.folder().resolve("command.txt").toString(), Hangs.class.getName());
    }
  }
}
