package dev.allocpacer.pacing;

import dev.allocpacer.budget.RateLimit;
import dev.allocpacer.config.Glob;
import dev.allocpacer.config.Mode;
import dev.allocpacer.config.PolicyName;
import dev.allocpacer.config.Settings;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The options that application threads go by. A change replaces the whole object. */
final class Rules {
  private static final RateLimit[] NO_LIMITS = {};

  final Settings settings;
  final boolean enforced;
  final boolean taxed;
  final long maxDelayNanos;
  private final RateLimit[] limits;

  Rules(Settings settings) {
    this.settings = settings;
    enforced = settings.mode() == Mode.PACE;
    taxed = settings.policy() == PolicyName.SHENANDOAH;
    maxDelayNanos = settings.maxDelay().toNanos();
    limits = new RateLimit[settings.limits().size()];
    for (int i = 0; i < limits.length; i++) {
      limits[i] = new RateLimit(settings.limits().get(i).bytesPerSecond(), System.nanoTime());
    }
  }

  boolean protects(String threadName, @Nullable String scopeName) {
    return settings.protects(threadName) || (scopeName != null && settings.protects(scopeName));
  }

  RateLimit[] limitsFor(String threadName, @Nullable String scopeName) {
    RateLimit[] matching = NO_LIMITS;
    for (int i = 0; i < limits.length; i++) {
      if (matches(settings.limits().get(i).names(), threadName, scopeName)) {
        matching = Arrays.copyOf(matching, matching.length + 1);
        matching[matching.length - 1] = limits[i];
      }
    }
    return matching;
  }

  /** Returns how many bytes every limit would let pass now. */
  double savedBytes(long nowNanos) {
    double least = Double.POSITIVE_INFINITY;
    for (RateLimit limit : limits) {
      least = Math.min(least, limit.savedBytes(nowNanos));
    }
    return least;
  }

  private static boolean matches(Glob glob, String threadName, @Nullable String scopeName) {
    return glob.matches(threadName) || (scopeName != null && glob.matches(scopeName));
  }
}
