package dev.allocpacer.pacing.admission;

import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.signal.Rules;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.policy.Allowance;
import dev.allocpacer.policy.Demand;
import dev.allocpacer.threads.Host;
import java.util.Objects;

/**
 * While the rate is paced, few heavy tasks run at a time. Tasks that are far smaller than the
 * largest have turns of their own, so as not to wait for its end.
 */
final class Turns {
  /** A task that allocates less than this share of what the largest does is far smaller. */
  private static final double FAR_SMALLER = 0.2;

  /** After this long without allocating a task frees its turn. */
  private static final long IDLE_NANOS = 10_000_000;

  /** One that only lacks a processor has this many times as long. */
  private static final int RUNNABLE_PATIENCE = 6;

  /** After this many times max-delay, a task neither waits for a turn nor keeps others waiting. */
  private static final int TURN_DELAYS = 4;

  private final Host host;
  private final Claims claims;
  private final KindSizes sizes;
  private final Line large = new Line();
  private final Line small = new Line();
  private double largestBytes;

  private static final class Line {
    int running;
    boolean queueing;

    void clear() {
      running = 0;
      queueing = false;
    }
  }

  Turns(Host host, Claims claims, KindSizes sizes) {
    this.host = host;
    this.claims = claims;
    this.sizes = sizes;
  }

  /** Counts the turns that are in use. */
  void beginTick(long nowNanos, Rules rules, Demand demand) {
    demand.queueing = false;
    large.clear();
    small.clear();
    largestBytes = 0;
    for (int i = 0; i < claims.count(); i++) {
      largestBytes = Math.max(largestBytes, expectedBytes(claims.get(i)));
    }
    for (int i = 0; i < claims.count(); i++) {
      if (usesTurn(claims.get(i), rules, nowNanos)) {
        lineOf(claims.get(i)).running++;
      }
    }
  }

  /** Returns whether the task has its turn. The oldest must ask first. */
  boolean take(Claim claim, Rules rules, Allowance allowance, Demand demand) {
    if (claim.hasTurn() || allowance.turns == Allowance.ANY_NUMBER || !needsTurn(claim)) {
      return true;
    }
    Line line = lineOf(claim);
    Identity identity = Objects.requireNonNull(claim.thread().lastIdentity());
    if ((!line.queueing
            && (line.running < allowance.turns || identity.pool().tasks().isCrowdedOut()))
        || claim.queuedNanos() / TURN_DELAYS > rules.maxDelayNanos()
        || claim.thread().inbox().servesLightWork()) {
      line.running++;
      return true;
    }

    demand.queueing = true;
    line.queueing = true;
    return false;
  }

  private Line lineOf(Claim claim) {
    boolean known = sizes.allocatedBytes(claim.kind()) > 0;
    return known && expectedBytes(claim) < FAR_SMALLER * largestBytes ? small : large;
  }

  private double expectedBytes(Claim claim) {
    return Math.max(claim.allocatedBytes(), sizes.allocatedBytes(claim.kind()));
  }

  /** A light task that is followed as one of a crowd needs room, but no turn. */
  private boolean needsTurn(Claim claim) {
    return !claim.streams()
        && (claim.hasAsked() || claim.allocatedBytes() > Task.HEAVY_HEAPS * host.maxHeapBytes());
  }

  private boolean usesTurn(Claim claim, Rules rules, long nowNanos) {
    long idleNanos = claim.idleNanos(nowNanos);
    return claim.hasTurn()
        && claim.goes()
        && needsTurn(claim)
        && claim.runningNanos() / TURN_DELAYS < rules.maxDelayNanos()
        && (idleNanos < IDLE_NANOS
            || (idleNanos < RUNNABLE_PATIENCE * IDLE_NANOS
                && host.isRunnable(claim.thread().thread())));
  }
}
