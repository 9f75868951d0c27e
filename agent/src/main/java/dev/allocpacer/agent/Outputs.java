package dev.allocpacer.agent;

import dev.allocpacer.gc.PauseTotals;
import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.log.Log;
import dev.allocpacer.log.Stderr;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.state.Mailbox;
import dev.allocpacer.state.StateFile;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files that one agent writes: its state while it runs, and its reports at the end. */
final class Outputs {
  /** A heap that stays full for this long gets its state published at a later poll. */
  private static final Duration ROOM_PATIENCE = Duration.ofMillis(500);

  /** More full collections than one allocation that fails brings about, several times over. */
  private static final int SPIRAL_COLLECTIONS = 20;

  private final FreeMemory memory = FreeMemory.ofThisJvm();
  private final PauseTotals totals = new PauseTotals();
  private final Wiring wiring;
  private final LastWords words;
  private final Log log;
  private final Reports reports;
  private final Publisher publisher;
  private final @Nullable Mailbox mailbox;
  private final String stateFile;
  private volatile boolean warned;

  // The command thread's own.
  private boolean rehearsed;
  private long fullAfterAttempt = totals.fullCollections();
  private long exhaustions;
  private long eventFreeBytes = Runtime.getRuntime().maxMemory() / 4;

  /** Opens nothing. */
  Outputs(Wiring wiring, LastWords words, Stderr stderr, Log log) {
    this.wiring = wiring;
    this.words = words;
    this.log = log;
    reports = wiring.reports(stderr);
    reports.check();
    StateFile file = wiring.stateFile();
    stateFile = file == null ? "" : file.path().toString();
    mailbox = file == null ? null : new Mailbox(file.path());
    publisher = wiring.publisher(file);
  }

  /** Returns the state file's path, or an empty text if there is to be none. */
  String stateFile() {
    return stateFile;
  }

  @Nullable Mailbox mailbox() {
    return mailbox;
  }

  Publisher publisher() {
    return publisher;
  }

  void publishIfDue() {
    noticeShortage();
    if (publisher.isDue() && (memory.awaitRoom(ROOM_PATIENCE) || isWorthTrying())) {
      try {
        publisher.publish();
      } finally {
        fullAfterAttempt = totals.fullCollections();
      }
    }
    if (!rehearsed && wiring.exitsOnSpiral() && memory.hasRoom()) {
      // A JVM in a spiral runs too seldom to load the report's classes in time.
      reports.rehearse(wiring.snapshot());
      rehearsed = true;
    }
  }

  /**
   * In a spiral the application takes the room before this thread sees it, and the culprit would
   * stay unknown. An attempt that fails causes collections too, so only those of others count.
   */
  private boolean isWorthTrying() {
    return memory.errorsAreHarmless()
        && memory.hasMetaspaceFor(0)
        && totals.fullCollections() - fullAfterAttempt >= SPIRAL_COLLECTIONS;
  }

  /**
   * A heap that fills without any trouble must get a snapshot while there is still room for one. So
   * it is an event when the free heap halves, and when soft references have been cleared.
   */
  private void noticeShortage() {
    long freeBytes = FreeMemory.freeHeapBytes();
    long seen = memory.exhaustions();
    if (freeBytes < eventFreeBytes || seen != exhaustions) {
      eventFreeBytes = Math.min(eventFreeBytes, freeBytes / 2);
      exhaustions = seen;
      publisher.noteEvent();
    }
  }

  /** A fault here costs the state file or a command, and never the pacing. */
  void warnOnce(Throwable fault) {
    if (!warned) {
      warned = true;
      log.warn("could not publish the state or serve a command, and pacing goes on: " + fault);
    }
  }

  /** Returns a line about each report. */
  List<String> writeReports(Snapshot last) {
    List<String> outcomes = reports.write(last);
    words.noteReported();
    return outcomes;
  }
}
