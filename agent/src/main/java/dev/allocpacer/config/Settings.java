package dev.allocpacer.config;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The value of every option.
 *
 * @param cycleSlackPercent with the next two, the settings of the shenandoah policy
 * @param maxGcOverhead a share of wall time from 0 to 1; 0 when there is no target
 * @param reports each {@code stderr} or a file name, with {@code %p} and {@code %t} unexpanded
 * @param include empty for all classes
 * @param prometheus unresolved, because a name look-up must not delay {@code main}
 * @param stateDir null for no state file
 */
public record Settings(
    Mode mode,
    PolicyName policy,
    Duration maxDelay,
    Duration maxQueueTime,
    boolean steerGc,
    Duration tolerance,
    List<Glob> shed,
    List<Glob> abort,
    List<Concurrency> maxConcurrent,
    double cycleSlackPercent,
    double idleSlackPercent,
    double surcharge,
    List<Limit> limits,
    List<Glob> protect,
    double maxGcOverhead,
    List<Glob> include,
    List<Glob> exclude,
    List<String> reports,
    boolean detailedPhases,
    @Nullable InetSocketAddress prometheus,
    boolean jmx,
    @Nullable Path stateDir,
    String log,
    OnSpiral onSpiral,
    Duration spiralTime) {
  /** Tells whether a thread's or a scope's name is protected. It allocates nothing. */
  public boolean protects(String name) {
    for (int i = 0; i < protect.size(); i++) {
      if (protect.get(i).matches(name)) {
        return true;
      }
    }
    return false;
  }

  public static Settings defaults() {
    return parse("");
  }

  /**
   * Reads agent arguments, and the file that they name, but no property or environment variable.
   *
   * @throws BadOptionException if one cannot be used
   */
  public static Settings parse(String arguments) {
    return Options.parse(arguments).settings();
  }
}
