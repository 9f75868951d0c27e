package dev.allocpacer.pacing;

import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.policy.Allowance;
import dev.allocpacer.policy.Demand;

final class Trace {
  static final String FILE = System.getProperty("t.trace");
  static final long[] ROWS = new long[FILE == null ? 0 : 14 * 20000];
  static int n;

  static void line(long at, HeapReading h, Demand d, Allowance a, Forecasts f) {
    if (n + 14 > ROWS.length) return;
    ROWS[n++] = at;
    ROWS[n++] = h.freeBytes() >> 20;
    ROWS[n++] = h.phase.ordinal();
    ROWS[n++] = h.collections();
    ROWS[n++] = h.oldUsedBytes >> 20;
    ROWS[n++] = (long) f.flow().bytesPerSecond() >> 20;
    ROWS[n++] = a.bounded() ? (long) a.bytesPerSecond >> 20 : -1;
    ROWS[n++] = (long) d.lightBytesPerSecond >> 20;
    ROWS[n++] = (long) d.heavyBytesPerSecond >> 20;
    ROWS[n++] = (d.waiting ? 1 : 0) + (d.queueing ? 2 : 0);
    ROWS[n++] = a.reason.ordinal();
    ROWS[n++] = d.troubles;
    ROWS[n++] = (long) (1e3 * f.cycles().cycleSeconds());
    ROWS[n++] = Math.min(99, a.turns);
  }

  static void dump() {
    if (FILE == null) return;
    StringBuilder b =
        new StringBuilder("at free ph gcs old rate allow light heavy wait why trb cyc turns\n");
    for (int i = 0; i < n; i++) b.append(ROWS[i]).append(i % 14 == 13 ? '\n' : ' ');
    try {
      java.nio.file.Files.writeString(java.nio.file.Path.of(FILE), b);
    } catch (java.io.IOException e) {
      throw new java.io.UncheckedIOException(e);
    }
  }
}
