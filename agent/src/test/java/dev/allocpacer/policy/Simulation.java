package dev.allocpacer.policy;

import dev.allocpacer.forecast.Forecasts;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;

/** One light and one heavy allocator on a simulated heap, with a policy between them or none. */
final class Simulation {
  static final double MB = SimulatedHeap.MB;
  private static final double STEP_SECONDS = 0.002;

  final Demand demand = new Demand();
  final Allowance allowance = new Allowance();
  final Set<Reason> reasons = new HashSet<>();
  double lightMbPerSecond = 16;
  double notificationDelaySeconds = 0.05;

  /** The share of the heavy allocator's bytes that stays live. */
  double leak;

  // Since the last call of measureFromHere.
  double heavyBytes;
  double waitedSeconds;
  double lightStalledSeconds;
  double armedSeconds;

  private final SimulatedHeap heap;
  private final SplittableRandom random;
  private final Forecasts forecasts = new Forecasts();
  private final Deque<Double> notifications = new ArrayDeque<>();
  private Policy policy;
  private OverheadLaw overhead;
  private double seconds;
  private double balance;
  private double heavyDemand;
  private double counted;
  private long troublesPosted;
  private long troublesAtStart;

  Simulation(SimulatedHeap heap, long seed) {
    this.heap = heap;
    random = new SplittableRandom(seed);
  }

  Simulation paced() {
    policy = new AdaptivePolicy(forecasts, heap.collector);
    return this;
  }

  Simulation withOverheadTarget(double share) {
    overhead = new OverheadLaw(forecasts, share);
    return paced();
  }

  Simulation measureFromHere() {
    heavyBytes = 0;
    waitedSeconds = 0;
    lightStalledSeconds = 0;
    armedSeconds = 0;
    troublesAtStart = heap.troubles;
    reasons.clear();
    return this;
  }

  long troubles() {
    return heap.troubles - troublesAtStart;
  }

  /** Takes the heavy allocator's demand in MB a second, by the time since the very start. */
  Simulation run(double duration, DoubleUnaryOperator heavyMbPerSecond) {
    for (double end = seconds + duration; seconds < end; seconds += STEP_SECONDS) {
      heap.advance(STEP_SECONDS, random);
      heap.reading.nowNanos = (long) (seconds * 1e9);
      notifyOfTrouble();
      if (policy != null) {
        decide();
      }
      allocate(heavyMbPerSecond.applyAsDouble(seconds) * MB);
    }
    return this;
  }

  private void notifyOfTrouble() {
    for (; troublesPosted < heap.troubles; troublesPosted++) {
      notifications.add(seconds + notificationDelaySeconds);
    }
    while (!notifications.isEmpty() && notifications.peek() <= seconds) {
      notifications.remove();
      demand.troubles++;
    }
  }

  private void decide() {
    forecasts.update(heap.reading, allowance.armed ? (long) counted : 0);
    demand.lightBytesPerSecond = allowance.armed ? lightMbPerSecond * MB : 0;
    demand.heavyBytesPerSecond = allowance.armed ? heavyDemand : 0;
    allowance.reset();
    policy.decide(heap.reading, demand, allowance);
    if (overhead != null) {
      overhead.decide(heap.reading, allowance);
    }
    reasons.add(allowance.reason);
    armedSeconds += allowance.armed ? STEP_SECONDS : 0;
    double grant = allowance.bytesPerSecond * STEP_SECONDS;
    balance = Math.min(balance + grant, Math.max(grant, allowance.burstBytes));
  }

  private void allocate(double heavyBytesPerSecond) {
    double light = lightMbPerSecond * MB * STEP_SECONDS;
    counted = heap.allocate(light);
    lightStalledSeconds += counted < light ? STEP_SECONDS : 0;
    heavyDemand = heavyBytesPerSecond;
    double wanted = heavyBytesPerSecond * STEP_SECONDS;
    double allowed = allowance.bounded() ? Math.min(wanted, balance) : wanted;
    demand.waiting = allowed < wanted;
    waitedSeconds += demand.waiting ? STEP_SECONDS * (1 - allowed / wanted) : 0;
    double given = heap.allocate(allowed);
    balance = allowance.bounded() ? balance - given : 0;
    heap.live += leak * given;
    heavyBytes += given;
    counted += given;
  }
}
