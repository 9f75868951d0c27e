package dev.allocpacer.pacing.signal;

import dev.allocpacer.config.Glob;
import dev.allocpacer.config.Mode;
import dev.allocpacer.config.Settings;
import java.util.Arrays;
import java.util.List;

/** The options that application threads go by. A change replaces the whole object. */
public final class Rules {
  private static final SharedLimit[] NO_LIMITS = {};
  private static final Bulkhead[] NO_BULKHEADS = {};

  private final Settings settings;
  private final long maxDelayNanos;
  private final long maxQueueNanos;
  private final SharedLimit[] limits;
  private final Bulkhead[] bulkheads;

  public Rules(Settings settings, long nowNanos) {
    this.settings = settings;
    maxDelayNanos = settings.maxDelay().toNanos();
    maxQueueNanos = settings.maxQueueTime().toNanos();
    limits = new SharedLimit[settings.limits().size()];
    for (int i = 0; i < limits.length; i++) {
      limits[i] = new SharedLimit(settings.limits().get(i).bytesPerSecond(), nowNanos);
    }
    bulkheads = new Bulkhead[settings.maxConcurrent().size()];
    for (int i = 0; i < bulkheads.length; i++) {
      bulkheads[i] = new Bulkhead(settings.maxConcurrent().get(i).tasks());
    }
  }

  public Settings settings() {
    return settings;
  }

  /** Tells whether threads really wait, as they do not in observe mode. */
  public boolean enforced() {
    return settings.mode() == Mode.PACE;
  }

  public long maxDelayNanos() {
    return maxDelayNanos;
  }

  public long maxQueueNanos() {
    return maxQueueNanos;
  }

  /** Takes the names that a thread goes by: its own, its pool's, its scope's and its route's. */
  public boolean protects(String... names) {
    for (String name : names) {
      if (settings.protects(name)) {
        return true;
      }
    }
    return false;
  }

  /** Tells whether a task of a thread that goes by these names may be ended. */
  public boolean aborts(String... names) {
    return matchesAny(settings.abort(), names);
  }

  /** Tells whether its heavy requests may be refused. */
  public boolean sheds(String... names) {
    return matchesAny(settings.shed(), names);
  }

  private static boolean matchesAny(List<Glob> globs, String[] names) {
    for (Glob glob : globs) {
      if (matchesAny(glob, names)) {
        return true;
      }
    }
    return false;
  }

  public SharedLimit[] limitsFor(String... names) {
    SharedLimit[] matching = NO_LIMITS;
    for (int i = 0; i < limits.length; i++) {
      if (matchesAny(settings.limits().get(i).names(), names)) {
        matching = Arrays.copyOf(matching, matching.length + 1);
        matching[matching.length - 1] = limits[i];
      }
    }
    return matching;
  }

  public Bulkhead[] bulkheadsFor(String... names) {
    Bulkhead[] matching = NO_BULKHEADS;
    for (int i = 0; i < bulkheads.length; i++) {
      if (matchesAny(settings.maxConcurrent().get(i).names(), names)) {
        matching = Arrays.copyOf(matching, matching.length + 1);
        matching[matching.length - 1] = bulkheads[i];
      }
    }
    return matching;
  }

  private static boolean matchesAny(Glob glob, String[] names) {
    for (String name : names) {
      if (glob.matches(name)) {
        return true;
      }
    }
    return false;
  }
}
