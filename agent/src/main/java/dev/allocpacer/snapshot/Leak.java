package dev.allocpacer.snapshot;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The latest rise of the live data that the agent has looked into.
 *
 * @param growing the rise goes on, and has gone so far that it is called a leak
 * @param sinceMillis the JVM's uptime when the rise began
 * @param liveBytes what it has reached
 * @param grownBytes by how much it has risen
 * @param millisUntilFull at the present rate; null unless it is growing
 * @param sources who allocated what stays, the largest first; empty if the samples do not tell
 */
public record Leak(
    boolean growing,
    long sinceMillis,
    long liveBytes,
    long grownBytes,
    double bytesPerSecond,
    @Nullable Double millisUntilFull,
    List<Source> sources) {
  public static final Leak NONE = new Leak(false, 0, 0, 0, 0, null, List.of());

  /**
   * One route, scope or pool. The name is untrusted text.
   *
   * @param leftBehindBytes its share of the rise
   * @param site the application's own frame that allocated most of that
   */
  public record Source(String name, long leftBehindBytes, @MayBeMissing @Nullable String site) {}
}
