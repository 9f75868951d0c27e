package dev.allocpacer.cli;

import dev.allocpacer.log.Faults;
import dev.allocpacer.report.JsonReport;
import dev.allocpacer.report.ReportFormat;
import dev.allocpacer.snapshot.Snapshot;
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
      return JsonReport.parse(
          stateFile ? StateFormat.decode(bytes) : new String(bytes, StandardCharsets.UTF_8));
    } catch (OutOfMemoryError e) {
      throw new CommandFailure(file + " is too large for this command's heap; raise its -Xmx", e);
    } catch (IOException e) {
      throw new CommandFailure("cannot read " + file + ": " + Faults.reason(e), e);
    } catch (IllegalArgumentException e) {
      throw new CommandFailure(file + ": " + e.getMessage(), e);
    }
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
