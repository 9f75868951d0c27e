package dev.allocpacer.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.report.JsonReport;
import dev.allocpacer.snapshot.Snapshot;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What dashboards and JMX clients of release 0.1.0 rely on. Rows are never changed or removed. */
class ReleasedMetersTest {
  private static Meters meters;
  private static String exposition;

  @BeforeAll
  static void scrapeASavedReport() throws IOException {
    Path file = Path.of("src/test/resources/dev/allocpacer/report/format-1.json");
    Snapshot snapshot = JsonReport.parse(Files.readString(file));
    meters = new Meters(() -> snapshot);
    exposition = new PrometheusText(meters).scrape();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          state                 | state                              | state
          mode                  | mode                               | mode
          pressure              | pressure                           | ''
          waits                 | waits_seconds                      | cause
          would.wait            | would_wait_seconds_total           | cause
          deferred.waits        | deferred_waits_total               | ''
          allocator.allocated   | allocator_allocated_bytes_total    | allocator,kind
          allocator.waits       | allocator_waits_seconds            | allocator,kind
          allocator.would.wait  | allocator_would_wait_seconds_total | allocator,kind
          allocation.rate       | allocation_rate_bytes_per_second   | ''
          allowance             | allowance_bytes_per_second         | ''
          budget                | budget_bytes                       | ''
          tax                   | tax                                | ''
          heap.used             | heap_used_bytes                    | ''
          heap.free             | heap_free_bytes                    | ''
          runway                | runway_seconds                     | ''
          direct.used           | direct_used_bytes                  | ''
          direct.limit          | direct_limit_bytes                 | ''
          direct.cleanings      | direct_cleanings_total             | ''
          gc.troubles           | gc_troubles_total                  | type
          phases                | phases_seconds                     | phase
          rewritten.classes     | rewritten_classes_total            | ''
          rewritten.sites       | rewritten_sites_total              | ''
          skipped.methods       | skipped_methods_total              | ''
          failed.classes        | failed_classes_total               | ''
          """)
  void aMeterKeepsItsNamesAndTags(String micrometer, String prometheus, String tags) {
    String labels =
        tags.isEmpty() ? "" : "\\{" + tags.replace(",", "=\"[^\"]*\",") + "=\"[^\"]*\"}";

    assertThat(meters.read().keySet()).anyMatch(key -> key.contains("allocpacer." + micrometer));
    assertThat(exposition)
        .containsPattern("(?m)^allocpacer_" + prometheus + "(_sum)?" + labels + " ");
  }

  @Test
  void theBeanKeepsItsMembers() {
    String released =
        "getMode setMode getPolicy setPolicy getCollector getState getPressure getWaits"
            + " getWaitedMillis getWouldWaitMillis getStatus getPacing getAllocators"
            + " getDirectMemory getTrouble getPhases getRewriting set";

    assertThat(Arrays.stream(PacerMXBean.class.getMethods()).map(Method::getName))
        .contains(released.split(" "));
  }
}
