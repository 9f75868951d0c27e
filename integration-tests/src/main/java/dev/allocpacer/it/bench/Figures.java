package dev.allocpacer.it.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.GcLog;
import org.jspecify.annotations.Nullable;

/**
 * What one run measured. The counts from the GC log cover the measured window, and those from the
 * agent's report the whole run.
 *
 * @param throughput the heavy work's operations a second
 * @param requestWaitShare from 0 to 1; null where nobody waited or requests have no pool of their
 *     own
 * @param errors threads that died, and requests that failed or were never answered
 */
record Figures(
    double p99Millis,
    double throughput,
    long stalls,
    long degenerated,
    long full,
    double pauseShare,
    @Nullable Long waits,
    @Nullable Double requestWaitShare,
    long errors,
    @Nullable Double outOfMemorySeconds) {

  static Figures of(JsonNode line, GcLog log, @Nullable JsonNode report, boolean sharedPool) {
    long from = line.path("from_epoch_ms").asLong();
    long to = line.path("to_epoch_ms").asLong();
    GcLog window = log.between(from, to);
    JsonNode outOfMemory = line.path(line.has("first_oom_s") ? "first_oom_s" : "oom_after_s");
    return new Figures(
        line.path("p99_ms").asDouble(),
        line.path("batch_ops_per_s").asDouble(),
        window.stalls(),
        window.degenerated(),
        window.full(),
        log.pauseShare(from, to),
        report == null ? null : report.at("/pacing/waits").asLong(),
        report == null || sharedPool ? null : requestWaitShare(report),
        errors(line),
        outOfMemory.isNumber() ? outOfMemory.asDouble() : null);
  }

  /** A light request that fails is in both of the last two counts, and may be among the ooms. */
  private static long errors(JsonNode line) {
    long failed =
        line.path("hogs_died").asLong()
            + line.path("exports_failed").asLong()
            + line.path("requests_failed").asLong()
            + Math.max(line.path("errors").asLong(), line.path("unanswered").asLong());
    return Math.max(failed, line.path("ooms").asLong());
  }

  private static @Nullable Double requestWaitShare(JsonNode report) {
    double all = report.at("/pacing/waitedMillis").asDouble();
    double requests = 0;
    for (JsonNode allocator : report.path("allocators")) {
      if (allocator.path("name").asText().startsWith("request")) {
        requests += allocator.path("waitedMillis").asDouble();
      }
    }
    return all == 0 ? null : requests / all;
  }
}
