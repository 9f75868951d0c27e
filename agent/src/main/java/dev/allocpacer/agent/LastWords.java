package dev.allocpacer.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allocpacer.config.OnSpiral;
import dev.allocpacer.config.Settings;
import dev.allocpacer.diagnosis.Culprits;
import dev.allocpacer.gc.memory.FreeMemory;
import dev.allocpacer.log.Log;
import dev.allocpacer.log.Stderr;
import dev.allocpacer.log.Text;
import dev.allocpacer.report.TextReport;
import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.Snapshot;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * What the agent says when the heap is full. Each text is worded anew from every snapshot and kept
 * as bytes, a kilobyte or two in all, so that saying it allocates nothing and takes no lock.
 */
final class LastWords {
  /** A heap that has been exhausted and without room for this long has run out. */
  private static final long FULL_FOR_NANOS = 1_000_000_000;

  /** A heap that keeps running out is worth one line in this time. */
  private static final long REPEAT_NANOS = 600_000_000_000L;

  private static final String NO_CULPRIT = "; no culprit is known";

  private final Stderr stderr;
  private final Log log;
  private final boolean reportWanted;
  private final AtomicBoolean saidLastSpiral = new AtomicBoolean();
  private final AtomicBoolean reported = new AtomicBoolean();

  // What the texts are made of. Guarded by this.
  private Settings settings;
  private @Nullable String dumpPath;
  private String stateFile = "";
  private String culprit = "";
  private String clue = NO_CULPRIT;
  private String findings = "";
  private long errors;

  private volatile byte[] spiral = {};
  private volatile byte[] dumpFailed = {};
  private volatile byte[] ranOut = {};
  private volatile byte[] firstLines = {};

  private volatile long quietUntilNanos = System.nanoTime();

  // The command thread's own.
  private long roomNanos = System.nanoTime();
  private boolean saidOfThisShortage;

  /** Takes whether the JVM ran before the agent. Its errors until then get no line. */
  LastWords(Settings settings, boolean attached, Stderr stderr, Log log) {
    this.settings = settings;
    this.stderr = stderr;
    this.log = log;
    reportWanted = !settings.reports().isEmpty();
    errors = attached ? Long.MAX_VALUE : 0;
    // Linking a call can need heap, so they are made once now, with texts that are still empty.
    saySpiral();
    reported.compareAndSet(true, true);
  }

  synchronized void configure(Settings next, @Nullable String nextDumpPath) {
    settings = next;
    dumpPath = nextDumpPath;
    word();
  }

  synchronized void setStateFile(String path) {
    if (!path.equals(stateFile)) {
      stateFile = path;
      word();
    }
  }

  /** Takes the latest snapshot, and says so if it shows that the heap has run out. */
  void update(Snapshot snapshot) {
    if (rewordFor(snapshot, FreeMemory.ofThisJvm().hasRoom())) {
      sayRanOut();
    }
  }

  /** Returns whether the snapshot has more errors than the one before. */
  private synchronized boolean rewordFor(Snapshot snapshot, boolean hasRoom) {
    Diagnosis diagnosis = snapshot.diagnosis();
    boolean healthy = diagnosis.cause().equals(Diagnosis.NONE);
    if (healthy || !reportWanted) {
      findings = "";
    } else if (hasRoom) {
      // Wording them for the first time initialises classes of the JDK.
      findings = TextReport.firstLines(snapshot);
    }
    culprit =
        diagnosis.culprit() == null ? "" : diagnosis.culprit() + " (" + diagnosis.cause() + ")";
    clue = clueIn(snapshot);
    word();
    Long now = snapshot.trouble().outOfMemoryErrors();
    long before = errors;
    errors = now == null ? before : now;
    return errors > before;
  }

  /** A heap can fill before any snapshot has shown a cause. This is what the last one did show. */
  static String clueIn(Snapshot snapshot) {
    String holder = Culprits.holder(snapshot);
    return holder == null
        ? NO_CULPRIT
        : NO_CULPRIT + ", but the largest tasks belonged to " + holder;
  }

  private void word() {
    String who = culprit.isEmpty() ? "" : culprit + " is the likely cause: ";
    String nobody = culprit.isEmpty() ? clue : "";
    long millis = settings.spiralTime().toMillis();
    String action =
        settings.onSpiral() == OnSpiral.LOG
            ? "on-spiral=exit would end it"
            : (dumpPath == null ? "" : "writing a heap dump to " + dumpPath + ", and ")
                + "exiting with code 3";
    spiral =
        line(
            who
                + "the JVM is in a spiral, and has done little but collect for "
                + (millis % 1000 == 0 ? millis / 1000 + " s" : millis + " ms")
                + nobody
                + "; "
                + action);
    dumpFailed =
        line("could not write the heap dump; check that its folder exists and the file does not");
    ranOut = line(who + "the heap has run out (OutOfMemoryError)" + nobody);

    String heading = "allocpacer report: " + Text.printable(ThisJvm.application()) + "\n";
    String rest = " The report command reads the last state from " + Text.printable(stateFile);
    firstLines =
        ((findings.isEmpty() ? heading + "What happened: the heap filled up.\n" : findings)
                + "The heap was too full to write the rest of this report."
                + (stateFile.isEmpty() ? "" : rest)
                + "\n")
            .getBytes(UTF_8);
  }

  private static byte[] line(String message) {
    return (Log.PREFIX + Text.printable(message) + System.lineSeparator()).getBytes(UTF_8);
  }

  /** The JVM's count of errors cannot be read in a heap that stays full, so this goes without. */
  void noteHeapFull(boolean full) {
    long now = System.nanoTime();
    if (!full) {
      roomNanos = now;
      saidOfThisShortage = false;
    } else if (now - roomNanos >= FULL_FOR_NANOS && !saidOfThisShortage) {
      saidOfThisShortage = true;
      sayRanOut();
    }
  }

  private void sayRanOut() {
    long now = System.nanoTime();
    if (now - quietUntilNanos >= 0) {
      quietUntilNanos = now + REPEAT_NANOS;
      say(ranOut);
    }
  }

  void saySpiral() {
    say(spiral);
  }

  /** Says the line of the spiral that ends the JVM, once. */
  void sayLastSpiral() {
    if (saidLastSpiral.compareAndSet(false, true)) {
      saySpiral();
    }
  }

  void sayDumpFailed() {
    say(dumpFailed);
  }

  private void say(byte[] line) {
    stderr.write(line, log.shows(Log.Level.WARN) ? line.length : 0);
  }

  void warn(String message) {
    log.warn(message);
  }

  boolean isReportWanted() {
    return reportWanted;
  }

  /** The whole report has been written, so its first lines are not needed. */
  void noteReported() {
    reported.set(true);
  }

  /** Stands in for a report for which there is no room, once. */
  void sayFirstLines() {
    if (reportWanted && reported.compareAndSet(false, true)) {
      stderr.write(firstLines);
    }
  }
}
