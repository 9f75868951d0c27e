package dev.allocpacer.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.report.JsonReport;
import dev.allocpacer.snapshot.Snapshot;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What dashboards and JMX clients of releases rely on. Rows are never changed or removed. */
class ReleasedMetersTest {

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
  void aMeterOfTheFirstReleaseStays(String micrometer, String prometheus, String tags)
      throws IOException {
    assertMeter("format-1.json", micrometer, prometheus, tags);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          diagnosis            | diagnosis                   | cause
          heap.suggested       | heap_suggested_bytes        | ''
          out.of.memory.errors | out_of_memory_errors_total  | area
          light.delay.median   | light_delay_median_seconds  | paced
          light.delay.tail     | light_delay_tail_seconds    | paced
          route.tasks          | route_tasks_total           | route
          route.allocated      | route_allocated_bytes_total | route
          route.largest.task   | route_largest_task_bytes    | route
          route.held           | route_held_bytes            | route
          route.waited         | route_waited_seconds_total  | route
          route.shed           | route_shed_total            | route
          route.aborted        | route_aborted_total         | route
          """)
  void aMeterOfTheSecondReleaseStays(String micrometer, String prometheus, String tags)
      throws IOException {
    assertMeter("release-0.2.0.json", micrometer, prometheus, tags);
  }

  private static void assertMeter(String report, String micrometer, String prometheus, String tags)
      throws IOException {
    Path file = Path.of("src/test/resources/dev/allocpacer/report", report);
    Snapshot snapshot = JsonReport.parse(Files.readString(file));
    Meters meters = new Meters(() -> snapshot);
    String labels =
        tags.isEmpty() ? "" : "\\{" + tags.replace(",", "=\"[^\"]*\",") + "=\"[^\"]*\"}";

    assertThat(meters.read().keySet()).anyMatch(key -> key.contains("allocpacer." + micrometer));
    assertThat(new PrometheusText(meters).scrape())
        .containsPattern("(?m)^allocpacer_" + prometheus + "(_sum)?" + labels + " ");
  }

  @Test
  void theBeanKeepsItsMembers() {
    String released =
        "getMode setMode getPolicy setPolicy getCollector getState getPressure getWaits"
            + " getWaitedMillis getWouldWaitMillis getStatus getPacing getAllocators"
            + " getDirectMemory getTrouble getPhases getRewriting set"
            + " getRoutes getLightDelay getDiagnosis";

    assertThat(Arrays.stream(PacerMXBean.class.getMethods()).map(Method::getName))
        .contains(released.split(" "));
  }
}
