package dev.allocpacer.watch;

import dev.allocpacer.log.Log;
import dev.allocpacer.report.LogLines;
import dev.allocpacer.snapshot.Leak;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.Waits;
import java.util.function.Function;
import java.util.function.Supplier;

/** Decides when to speak up. It takes a snapshot only for a line that it is about to write. */
final class Warnings {
  /** Less waiting than this between two looks is not worth a line. */
  private static final double NOTABLE_WAIT_MILLIS = 100;

  private final Log log;
  private final Supplier<Snapshot> snapshots;
  private final Repeats queueLines = new Repeats();
  private final Repeats pacingLines = new Repeats();
  private final Repeats leakLines = new Repeats();
  private final Repeats nativeLines = new Repeats();
  private double queuedMillis;
  private double pacedMillis;
  private boolean leakWasNamed;

  Warnings(Log log, Supplier<Snapshot> snapshots) {
    this.log = log;
    this.snapshots = snapshots;
  }

  /** Takes all the waiting so far. What a limit causes was asked for, and is no news. */
  void onWaits(Waits waits, long nowMillis) {
    double queued = waits.millisFor("turn");
    double paced =
        waits.millisFor("heap") + waits.millisFor("gc-overhead") + waits.millisFor("direct-memory");
    if (queued - queuedMillis >= NOTABLE_WAIT_MILLIS) {
      say(queueLines, nowMillis, LogLines::queue);
    }
    if (paced - pacedMillis >= NOTABLE_WAIT_MILLIS) {
      say(pacingLines, nowMillis, LogLines::pacing);
    }
    queuedMillis = queued;
    pacedMillis = paced;
  }

  /** A leak whose source is found after the first line gets a second at once. */
  void onLeak(Leak leak, long nowMillis) {
    if (leak.growing()) {
      boolean newlyNamed = !leakWasNamed && !leak.sources().isEmpty();
      if (newlyNamed || leakLines.allows(nowMillis)) {
        write(leakLines, nowMillis, LogLines::leak);
      }
      leakWasNamed |= newlyNamed;
    }
  }

  void onNativeMemoryNearLimit(long nowMillis) {
    say(nativeLines, nowMillis, LogLines::nativeMemory);
  }

  private void say(Repeats repeats, long nowMillis, Function<Snapshot, String> line) {
    if (repeats.allows(nowMillis)) {
      write(repeats, nowMillis, line);
    }
  }

  private void write(Repeats repeats, long nowMillis, Function<Snapshot, String> line) {
    if (log.shows(Log.Level.WARN)) {
      log.warn(line.apply(snapshots.get()));
      repeats.logged(nowMillis);
    }
  }
}
