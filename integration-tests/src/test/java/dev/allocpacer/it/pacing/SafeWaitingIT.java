package dev.allocpacer.it.pacing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A thread waits only where that harms nobody, and finding that out costs it nothing. */
class SafeWaitingIT {
  @Test
  void noConnectionReceivesAnothersBytes() {
    assumeTrue(Jdk.newest().version() >= 21);
    for (Jdk jdk : Jdk.all().stream().filter(each -> each.version() >= 21).toList()) {
      Fork fork = Fork.on(jdk).agentWithReport("limit=conn-*:1MB/s", "max-delay=5ms", "include=*");
      Outcome outcome = fork.main(GatheringWrites.class).run().succeeded();
      assertThat(outcome.jsonLine().get("messages").asLong()).isEqualTo(GatheringWrites.MESSAGES);
      assertThat(outcome.jsonLine().get("wrong").asLong()).as("%s", jdk).isZero();
      assertThat(outcome.report().at("/pacing/deferred").asLong()).isPositive();
    }
  }

  @ParameterizedTest
  @MethodSource("dev.allocpacer.it.harness.Jdk#all")
  void aDeepStackIsChargedOnlyWhatItAllocatesAndAnOverflowEnds(Jdk jdk) {
    Outcome outcome = Fork.on(jdk).agentWithReport("limit=w-*:20MB/s").main(DeepStacks.class).run();
    assertThat(outcome.succeeded().stdout()).contains("done");
    long bytes = 1024L * DeepStacks.KILOBYTES;
    for (String thread : List.of("w-shallow", "w-deep")) {
      JsonNode row = Reports.allocator(outcome.report(), thread);
      assertThat(row.get("waits").asLong()).as(thread).isPositive();
      assertThat(row.get("allocatedBytes").asLong()).as(thread).isBetween(bytes, bytes * 5 / 4);
    }
  }

  @Test
  void jettysSelectorDoesNotWaitInAHandlerThatItRunsItself() {
    Fork fork =
        Fork.on(Jdk.newest())
            .libraries("{jetty-*,slf4j-api,tomcat-embed-core}")
            .agentWithReport("limit=limited:1MB/s");
    Outcome outcome = fork.main(NestedRequests.class, "selector").run().succeeded();

    assertThat(outcome.stdout().lines()).filteredOn("waited PT0S"::equals).hasSize(5);
    assertThat(outcome.report().at("/pacing/deferred").asLong()).isPositive();
  }

  @Test
  void aRequestThatThrowsHasEndedAndItsExceptionIsUnchanged() {
    Fork fork =
        Fork.on(Jdk.oldest())
            .libraries("{jetty-*,slf4j-api,tomcat-embed-core}")
            .agent("report=none");
    List<String> lines =
        fork.main(NestedRequests.class, "throwing").run().succeeded().stdout().lines().toList();
    // Only a request that is within no other is asked for its path.
    assertThat(lines).filteredOn("asked for getRequestURI"::equals).hasSize(3);
    assertThat(lines).filteredOn("caught the application's"::equals).hasSize(3);
  }
}
