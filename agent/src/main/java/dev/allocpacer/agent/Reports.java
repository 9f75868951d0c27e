package dev.allocpacer.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.allocpacer.log.Faults;
import dev.allocpacer.log.Stderr;
import dev.allocpacer.report.ReportFormat;
import dev.allocpacer.report.TextReport;
import dev.allocpacer.snapshot.Jvm;
import dev.allocpacer.snapshot.Snapshot;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes the final report to each place that the {@code report} option names. */
final class Reports {
  private static final String STDERR = "stderr";

  private final List<String> places;
  private final Jvm jvm;
  private final Stderr stderr;
  private final DiskFaults faults;

  Reports(List<String> places, Jvm jvm, Stderr stderr, DiskFaults faults) {
    this.places = List.copyOf(new LinkedHashSet<>(places));
    this.jvm = jvm;
    this.stderr = stderr;
    this.faults = faults;
  }

  /** Warns now of a file that cannot be written, while there is time to put it right. */
  void check() {
    for (String place : places) {
      // Expanding %t fixes the JVM's time zone, which the application may be about to set.
      Path file = Path.of(place.replace("%p", Long.toString(jvm.pid()))).toAbsolutePath();
      boolean checkable = !place.equals(STDERR) && !String.valueOf(file.getParent()).contains("%t");
      String obstacle = checkable ? obstacle(file) : null;
      if (obstacle != null) {
        cannotWrite(place, file, obstacle);
      }
    }
  }

  /** Loads all that {@link #write} needs to render the reports, and writes nothing. */
  void rehearse(Snapshot snapshot) {
    for (String place : places) {
      ReportFormat.forFile(place).render(snapshot);
    }
  }

  /** Returns a line about each place. */
  List<String> write(Snapshot snapshot) {
    List<String> outcomes = new ArrayList<>();
    boolean toStderr = places.contains(STDERR);
    for (String place : places) {
      if (!place.equals(STDERR)) {
        Path file = expand(place);
        byte[] content = ReportFormat.forFile(place).render(snapshot).getBytes(UTF_8);
        // Unlike NIO, this needs no direct memory, of which the application may have left none.
        try (OutputStream out = new FileOutputStream(file.toFile())) {
          out.write(content);
          outcomes.add("Wrote " + file);
        } catch (IOException e) {
          String obstacle = obstacle(file);
          outcomes.add(cannotWrite(place, file, obstacle != null ? obstacle : Faults.reason(e)));
          toStderr = true;
        }
      }
    }
    if (toStderr) {
      stderr.write(TextReport.render(snapshot).getBytes(UTF_8));
      outcomes.add("Wrote the report to the JVM's stderr");
    }
    return outcomes;
  }

  private Path expand(String place) {
    String name = place.replace("%p", Long.toString(jvm.pid()));
    if (name.contains("%t")) {
      DateTimeFormatter asInXlog = DateTimeFormatter.ofPattern("yyyy-MM-dd_HH-mm-ss", Locale.ROOT);
      Instant start = Instant.ofEpochMilli(jvm.startEpochMillis());
      name = name.replace("%t", asInXlog.format(start.atZone(ZoneId.systemDefault())));
    }
    return Path.of(name).toAbsolutePath();
  }

  private static @Nullable String obstacle(Path file) {
    Path folder = file.getParent();
    if (folder == null || Files.isDirectory(file)) {
      return "it is a folder";
    } else if (!Files.isDirectory(folder)) {
      return "its folder does not exist";
    }
    return Files.isWritable(Files.exists(file) ? file : folder) ? null : "it is not writable";
  }

  private String cannotWrite(String place, Path file, String why) {
    String sentence =
        "cannot write the report " + file + " (" + why + "), so it goes to stderr instead";
    faults.add(place, sentence);
    return sentence;
  }
}
