package dev.allocpacer.it.routes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Where a thread waits and where it does not, in one JVM that runs {@link Places}. */
class PlacesIT {
  private static List<String> lines;

  @BeforeAll
  static void run() {
    Fork fork =
        Fork.on(Jdk.newest())
            .libraries("{vertx-*,netty-*,jackson-core,jetty11-jetty-util,slf4j-api}")
            .agent(
                "limit=limited:20MB/s",
                "limit=DataBufferByte:1MB/s",
                "limit=Files:1MB/s",
                "limit=FileInputStream:1MB/s",
                "max-delay=10s",
                "report=none");
    lines = fork.main(Places.class).run().succeeded().stdout().lines().toList();
  }

  @Test
  void aThreadWaitsBeforeTheFirstImagesPixelsAreAllocated() {
    assertThat(lines).contains("waits in DataBufferByte");
  }

  @Test
  void aThreadWaitsBeforeTheArrayForAWholeFile() {
    assertThat(lines).contains("waits in Files", "waits in FileInputStream");
  }

  @Test
  void vertxsOrderedQueueIsNeverHeld() {
    assertThat(lines).contains("ordered went on", "unordered waited");
  }

  @Test
  void anOlderJettyWaitsOnlyOnceAnotherThreadSelects() {
    assertThat(lines).contains("NON_BLOCKING went on", "BLOCKING waited");
  }
}
