package dev.allocpacer.agent;

import dev.allocpacer.log.Log;
import dev.allocpacer.log.Stderr;
import dev.allocpacer.report.JsonReport;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.state.Mailbox;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files that one agent writes: its state while it runs, and its reports at the end. */
final class Outputs {
  /** A heap that stays full for this long gets its state published at a later poll. */
  private static final Duration ROOM_PATIENCE = Duration.ofMillis(500);

  private final Wiring wiring;
  private final Log log;
  private final Reports reports;
  private final @Nullable Publisher publisher;
  private final @Nullable Mailbox mailbox;
  private volatile boolean warned;

  /** Opens nothing. */
  Outputs(Wiring wiring, Stderr stderr, Log log) {
    this.wiring = wiring;
    this.log = log;
    reports = wiring.reports(stderr);
    reports.check();
    publisher = wiring.publisher();
    mailbox = publisher == null ? null : new Mailbox(publisher.path());
  }

  /** Returns the state file's path, or an empty text if there is to be none. */
  String stateFile() {
    return publisher == null ? "" : publisher.path().toString();
  }

  @Nullable Mailbox mailbox() {
    return mailbox;
  }

  void publishIfDue() {
    if (publisher != null
        && wiring.isPublishingDue(publisher)
        && FreeHeap.awaitRoom(ROOM_PATIENCE)) {
      wiring.publish(publisher);
    }
  }

  /** A fault here costs the state file or a command, and never the pacing. */
  void warnOnce(Throwable fault) {
    if (!warned) {
      warned = true;
      log.warn("could not publish the state or serve a command, and pacing goes on: " + fault);
    }
  }

  /** Returns the report that it has published. */
  String publishNow() {
    return publisher == null ? JsonReport.render(wiring.snapshot()) : wiring.publish(publisher);
  }

  /** Writes the reports, and returns a line about each. If that throws, the state file stays. */
  List<String> finish(Snapshot last) {
    List<String> outcomes = reports.write(last);
    removeStateFile();
    return outcomes;
  }

  void removeStateFile() {
    if (publisher != null) {
      publisher.close();
    }
  }
}
