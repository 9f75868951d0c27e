package dev.allocpacer.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The JVM's own account of its collections, as written under {@link Fork#gcLog}. */
public record GcLog(List<Line> lines) {
  private static final Pattern LINE = Pattern.compile("\\[(\\d+)ms]\\[(.*?) *] (.*)");
  private static final Pattern PAUSE =
      Pattern.compile("GC\\(\\d+\\) (?:[YyO]: )?(Pause .*?)(?: \\d+[KMG]->\\S+)? ([\\d.,]+)ms");

  /** One line, with its tags as in {@code gc,phases}. */
  public record Line(long epochMillis, String tags, String message) {}

  /**
   * One finished pause, named in full, as in {@code Pause Young (Normal) (G1 Evacuation Pause)}.
   */
  public record Pause(long endEpochMillis, String name, double millis) {}

  public static GcLog read(Path file) {
    try {
      return parse(Files.readString(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static GcLog parse(String text) {
    return new GcLog(
        text.lines()
            .flatMap(line -> match(LINE, line))
            .map(line -> new Line(Long.parseLong(line.group(1)), line.group(2), line.group(3)))
            .toList());
  }

  /** Keeps the lines written in a window. An event's line is written when it ends. */
  public GcLog between(long fromEpochMillis, long toEpochMillis) {
    return new GcLog(
        lines.stream()
            .filter(line -> line.epochMillis >= fromEpochMillis)
            .filter(line -> line.epochMillis <= toEpochMillis)
            .toList());
  }

  public List<Pause> pauses() {
    return lines.stream()
        .flatMap(
            line ->
                match(PAUSE, line.message)
                    .map(
                        pause ->
                            new Pause(
                                line.epochMillis,
                                pause.group(1),
                                Double.parseDouble(pause.group(2).replace(',', '.')))))
        .toList();
  }

  /** Counts the pauses whose names begin so. */
  public long pauses(String prefix) {
    return pauses().stream().filter(pause -> pause.name.startsWith(prefix)).count();
  }

  /** Returns the share of a window, from 0 to 1, that lies inside pauses. */
  public double pauseShare(long fromEpochMillis, long toEpochMillis) {
    double millis = 0;
    for (Pause pause : pauses()) {
      double start = Math.max(pause.endEpochMillis - fromEpochMillis - pause.millis, 0);
      millis +=
          Math.max(0, Math.min(pause.endEpochMillis, toEpochMillis) - fromEpochMillis - start);
    }
    return millis / (toEpochMillis - fromEpochMillis);
  }

  /** Counts the allocations that ZGC stalled. */
  public long stalls() {
    return lines.stream().filter(line -> line.message.startsWith("Allocation Stall (")).count();
  }

  public long degenerated() {
    return pauses("Pause Degenerated");
  }

  /** Counts full collections, those that the application asked for too. */
  public long full() {
    return pauses("Pause Full");
  }

  /** Counts G1's, which 17 logs on a line of their own and later releases in the pause's name. */
  public long evacuationFailures() {
    return lines.stream().filter(line -> line.message.endsWith("To-space exhausted")).count()
        + pauses().stream().filter(pause -> pause.name.contains("(Evacuation Failure")).count();
  }

  private static Stream<MatchResult> match(Pattern pattern, String text) {
    Matcher matcher = pattern.matcher(text);
    return matcher.matches() ? Stream.of(matcher) : Stream.empty();
  }
}
