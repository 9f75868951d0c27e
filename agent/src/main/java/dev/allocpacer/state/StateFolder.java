package dev.allocpacer.state;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A folder of state files, each named {@code allocpacer-PID-START.state}. */
public record StateFolder(Path path) {
  /** Enough to compare the last few deaths of a crash loop. */
  static final int KEPT_DEAD_FILES = 5;

  /** A running agent publishes at least every minute, so a file this old has no writer. */
  private static final Duration ABANDONED = Duration.ofMinutes(10);

  /** A request, a reply or a half-written file has the state file's name and a suffix. */
  private static final Pattern NAME =
      Pattern.compile("allocpacer-(\\d{1,18})-\\d{1,18}\\.state(\\.[\\w.]+)?");

  /**
   * One state file.
   *
   * @param pid as the JVM itself saw it, which inside a container differs from the host's
   */
  public record Entry(Path file, long pid, Instant modified) {}

  public static boolean isStateFile(Path file) {
    Matcher name = NAME.matcher(String.valueOf(file.getFileName()));
    return name.matches() && name.group(2) == null;
  }

  Path fileOf(long pid, long startEpochMillis) {
    return path.resolve("allocpacer-" + pid + "-" + startEpochMillis + ".state");
  }

  /** Returns the state files, the last written first; none if the folder cannot be read. */
  public List<Entry> entries() {
    return all().stream().filter(entry -> isStateFile(entry.file())).toList();
  }

  public Optional<Entry> newestOf(long pid) {
    return entries().stream().filter(entry -> entry.pid() == pid).findFirst();
  }

  /** Deletes what dead JVMs have left, apart from the newest few state files. */
  void prune(long ownPid) {
    Instant abandoned = Instant.now().minus(ABANDONED);
    int kept = 0;
    for (Entry entry : all()) {
      // In a container every start has the same pid.
      boolean dead =
          entry.pid() == ownPid
              || entry.modified().isBefore(abandoned)
              || ProcessHandle.of(entry.pid()).isEmpty();
      if (dead && !(isStateFile(entry.file()) && kept++ < KEPT_DEAD_FILES)) {
        AtomicFiles.discard(entry.file());
      }
    }
  }

  private List<Entry> all() {
    List<Entry> entries = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(path)) {
      for (Path file : files) {
        Matcher name = NAME.matcher(file.getFileName().toString());
        if (name.matches()) {
          Instant modified = Instant.ofEpochMilli(file.toFile().lastModified());
          entries.add(new Entry(file, Long.parseLong(name.group(1)), modified));
        }
      }
    } catch (IOException unreadable) {
      return List.of();
    }
    entries.sort(Comparator.comparing(Entry::modified).reversed());
    return entries;
  }
}
