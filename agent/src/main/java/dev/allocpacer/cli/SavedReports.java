package dev.allocpacer.cli;

import dev.allocpacer.diagnosis.Diagnoser;
import dev.allocpacer.log.Faults;
import dev.allocpacer.report.JsonReport;
import dev.allocpacer.report.ReportFormat;
import dev.allocpacer.report.Units;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.Trouble;
import dev.allocpacer.state.LaterCounts;
import dev.allocpacer.state.StateFormat;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads and writes reports in files, and words what goes wrong. */
final class SavedReports {
  /** Far above the largest report, whose history is bounded, and far below a heap dump. */
  private static final int MAX_BYTES = 32 << 20;

  /** Enough to tell what kind of file it is. */
  private static final int HEAD_BYTES = 4096;

  private SavedReports() {}

  /** Reads a state file or a JSON report. */
  static Snapshot read(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(HEAD_BYTES);
      String head = new String(bytes, StandardCharsets.UTF_8);
      boolean stateFile = StateFormat.recognises(bytes);
      if (Files.size(file) > MAX_BYTES || !(stateFile || head.matches("(?s)\ufeff?\\s*\\{.*"))) {
        throw new CommandFailure(file + ": neither a state file nor a JSON report");
      }
      bytes = new SequenceInputStream(new ByteArrayInputStream(bytes), in).readNBytes(MAX_BYTES);
      if (!stateFile) {
        return JsonReport.parse(new String(bytes, StandardCharsets.UTF_8));
      }
      Snapshot published = JsonReport.parse(StateFormat.decode(bytes));
      LaterCounts later = StateFormat.laterCounts(bytes);
      return later == null ? published : including(later, published);
    } catch (OutOfMemoryError e) {
      throw new CommandFailure(file + " is too large for this command's heap; raise its -Xmx", e);
    } catch (IOException e) {
      throw new CommandFailure("cannot read " + file + ": " + Faults.reason(e), e);
    } catch (IllegalArgumentException e) {
      throw new CommandFailure(file + ": " + e.getMessage(), e);
    }
  }

  private static Snapshot including(LaterCounts later, Snapshot published) {
    Trouble was = published.trouble();
    Trouble trouble =
        new Trouble(
            was.stalls(),
            was.stalledCycles(),
            was.degenerated(),
            was.full() == null ? null : was.full() + later.fullCollections(),
            was.evacuationFailures(),
            was.outOfMemoryErrors());
    String note =
        "The agent could write no newer state in the %s after this one, of which pauses took %s."
                .formatted(Units.millis(later.millis()), Units.millis(later.pausedMillis()))
            + " Only the count of full collections includes that time.";
    Snapshot seen = published.later(published.atMillis(), trouble, note);
    return seen.with(Diagnoser.diagnose(seen));
  }

  /** Writes in the format that the file's name asks for. */
  static void write(Snapshot snapshot, Path file) {
    try {
      String text = ReportFormat.forFile(file.toString()).render(snapshot);
      Files.write(file, text.getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw new CommandFailure("cannot write " + file + ": " + Faults.reason(e), e);
    }
  }
}
