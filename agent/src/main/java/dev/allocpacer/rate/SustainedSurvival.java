package dev.allocpacer.rate;

import dev.allocpacer.forecast.Promotion;
import dev.allocpacer.stats.Sequence;
import java.util.Arrays;

/**
 * The share of allocated bytes that keeps reaching the old generation. The forecast's average long
 * remembers a load of data, all of which survives, and one late look at large arrays that die
 * young. So it counts only as far as the last three young collections bear it out.
 */
final class SustainedSurvival {
  /** Promotion comes in lumps, so the average may be this far above the usual collection's. */
  private static final double LUMPINESS = 2;

  private final double[] recent = new double[3];
  private long samples;

  /** Returns the share. What survives while one thread is alone does not count. */
  double update(Promotion promotion, boolean alone) {
    Sequence survival = promotion.survivalSamples();
    if (survival.count() != samples) {
      samples = survival.count();
      recent[(int) (samples % recent.length)] = survival.maxOfLast(1);
      if (alone) {
        Arrays.fill(recent, 0);
      }
    }
    double lesser = Math.min(recent[0], recent[1]);
    double median = Math.max(lesser, Math.min(Math.max(recent[0], recent[1]), recent[2]));
    return Math.min(promotion.survivalRatio(), LUMPINESS * median);
  }
}
