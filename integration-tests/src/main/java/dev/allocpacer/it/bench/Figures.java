package dev.allocpacer.it.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.GcLog;
import org.jspecify.annotations.Nullable;

/**
 * What one run measured.
 *
 * @param p99Millis of the light requests; 0 if there are none
 * @param throughput the heavy work's operations a second; 0 if it has none to count
 * @param elapsedMillis how long the work took; null unless its amount is fixed
 * @param result what the program computed; null if it has no result
 * @param errors threads that died, and requests that failed or were never answered
 * @param report null if no agent wrote one
 */
record Figures(
    double p99Millis,
    double throughput,
    @Nullable Long elapsedMillis,
    @Nullable Long result,
    long errors,
    @Nullable Double outOfMemorySeconds,
    Trouble trouble,
    @Nullable Report report) {

  /** What the JVM's own log shows of the measured window. */
  record Trouble(long stalls, long degenerated, long full, long young, double pauseShare) {
    static Trouble of(GcLog log, long fromEpochMillis, long toEpochMillis) {
      GcLog window = log.between(fromEpochMillis, toEpochMillis);
      return new Trouble(
          window.stalls(),
          window.degenerated(),
          window.full(),
          window.pauses("Pause Young"),
          log.pauseShare(fromEpochMillis, toEpochMillis));
    }

    double fullPerYoung() {
      return (double) full / Math.max(young, 1);
    }
  }

  /**
   * What the agent's report says of the whole run.
   *
   * @param requestWaitShare from 0 to 1; null where nobody waited or requests have no thread of
   *     their own
   * @param culprit empty if there is none
   */
  record Report(long waits, @Nullable Double requestWaitShare, String cause, String culprit) {
    static Report of(JsonNode report) {
      double all = report.at("/pacing/waitedMillis").asDouble();
      Double share = null;
      for (JsonNode allocator : report.path("allocators")) {
        if (all > 0 && allocator.path("name").asText().startsWith("request")) {
          share = (share == null ? 0 : share) + allocator.path("waitedMillis").asDouble() / all;
        }
      }
      return new Report(
          report.at("/pacing/waits").asLong(),
          share,
          report.at("/diagnosis/cause").asText(""),
          report.at("/diagnosis/culprit").asText(""));
    }
  }

  /** Reads a workload's JSON line, its GC log and the agent's report. */
  static Figures of(JsonNode line, GcLog log, @Nullable JsonNode report) {
    JsonNode outOfMemory = line.path(line.has("first_oom_s") ? "first_oom_s" : "oom_after_s");
    return new Figures(
        line.path("p99_ms").asDouble(),
        line.path("batch_ops_per_s").asDouble(),
        wholeNumber(line.path("elapsed_ms")),
        wholeNumber(line.path("result")),
        errorsIn(line),
        outOfMemory.isNumber() ? outOfMemory.asDouble() : null,
        Trouble.of(log, line.path("from_epoch_ms").asLong(), line.path("to_epoch_ms").asLong()),
        report == null ? null : Report.of(report));
  }

  @Nullable Long waits() {
    return report == null ? null : report.waits;
  }

  @Nullable Double requestWaitShare() {
    return report == null ? null : report.requestWaitShare;
  }

  private static @Nullable Long wholeNumber(JsonNode node) {
    return node.isNumber() ? node.asLong() : null;
  }

  /** A light request that fails is in both of the last two counts, and may be among the ooms. */
  private static long errorsIn(JsonNode line) {
    long failed =
        line.path("hogs_died").asLong()
            + line.path("exports_failed").asLong()
            + line.path("requests_failed").asLong()
            + Math.max(line.path("errors").asLong(), line.path("unanswered").asLong());
    return Math.max(failed, line.path("ooms").asLong());
  }
}
