package dev.allocpacer.it.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A low limit changes no result of the JDK's, on platform and on virtual threads. */
class SameResultsIT {
  private static Path keys;

  @BeforeAll
  static void makeKeys() {
    keys = Build.newFolder("keys").resolve("keys.p12");
    Child.run(
            Jdk.oldest().tool("keytool").toString(),
            "-J-XX:TieredStopAtLevel=1",
            "-genkeypair",
            "-keyalg",
            "EC",
            "-dname",
            "CN=localhost",
            "-storepass",
            "changeit",
            "-keystore",
            keys.toString())
        .succeeded();
  }

  private static Outcome run(Fork fork, String threads) {
    return fork.main(SameResults.class, threads, keys.toString()).run().succeeded();
  }

  @ParameterizedTest
  @MethodSource("dev.allocpacer.it.harness.Jdk#all")
  void withEveryClassHookedAndThreadsWaitingAllTheTime(Jdk jdk) {
    String expected = run(Fork.on(jdk), "platform").stdout();
    assertThat(expected.lines()).hasSize(8);
    for (String threads :
        jdk.version() >= 21 ? List.of("platform", "virtual") : List.of("platform")) {
      Outcome limited =
          run(
              Fork.on(jdk).agentWithReport("limit=limited-*:1MB/s", "max-delay=1ms", "include=*"),
              threads);
      assertThat(limited.stdout()).as(threads).isEqualTo(expected);
      assertThat(limited.agentLines()).isEmpty();
      assertThat(Reports.waits(limited.report(), "limited-#")).as(threads).isGreaterThan(50);
    }
  }
}
