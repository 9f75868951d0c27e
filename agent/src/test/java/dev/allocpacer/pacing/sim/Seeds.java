package dev.allocpacer.pacing.sim;

import java.util.function.LongConsumer;

/** Runs a scenario with several fixed seeds, so that no rule holds by luck. */
final class Seeds {
  /** {@code -Dseeds=100} searches further. */
  private static final int COUNT = Integer.getInteger("seeds", 8);

  private Seeds() {}

  static void each(LongConsumer scenario) {
    for (long seed = 1; seed <= COUNT; seed++) {
      try {
        scenario.accept(seed);
      } catch (AssertionError failure) {
        throw new AssertionError("seed " + seed + ": " + failure.getMessage(), failure);
      }
    }
  }
}
