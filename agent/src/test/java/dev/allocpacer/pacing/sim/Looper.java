package dev.allocpacer.pacing.sim;

import java.util.function.DoubleUnaryOperator;

/** A thread that allocates in a loop of its own, with no tasks. */
final class Looper extends ModelThread {
  /** The share of its bytes that replaces old entries of the cache, and so is promoted. */
  double churn;

  /** The share that stays alive, in {@link #kept}. */
  double keeps;

  final Data kept = new Data();

  /** How fast somebody else consumes what it keeps. */
  double drainedMbPerSecond;

  double arrayMb;

  /** Whether it makes up for the time that it could not run, as a thread with a schedule does. */
  boolean catchesUp;

  private final DoubleUnaryOperator mbPerSecond;
  private double owedBytes;
  private double seconds;

  /** Takes its demand by the time since the very start. */
  Looper(World world, String name, DoubleUnaryOperator mbPerSecond) {
    super(world, name);
    this.mbPerSecond = mbPerSecond;
    world.heap.alive.add(kept);
  }

  @Override
  boolean wantsToRun() {
    double elapsed = world.seconds() - seconds;
    seconds = world.seconds();
    kept.drop(drainedMbPerSecond * MB * elapsed);
    double due =
        mbPerSecond.applyAsDouble(seconds) * MB * (catchesUp ? elapsed : World.STEP_SECONDS);
    owedBytes = due + (catchesUp ? owedBytes : Math.min(owedBytes, arrayMb * MB));
    return owedBytes >= Math.max(1, arrayMb * MB);
  }

  @Override
  void run(double bytes) {
    double got =
        arrayMb > 0 ? allocate(arrayMb * MB, true) : allocate(Math.min(bytes, owedBytes), false);
    owedBytes -= got;
    kept.eden += keeps * got;
    world.heap.cache.drop(churn * got);
    world.heap.cache.eden += churn * got;
  }

  @Override
  void fail() {}
}
