package dev.allocpacer.leak;

import dev.allocpacer.snapshot.Leak;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Shares a rise of the live data out among those whose samples were left behind. */
final class Suspects {
  private static final int MIN_SAMPLES = 4;

  /**
   * Only leaves are sampled, and the newest are not yet proven. If they weigh even less than this
   * share of the growth, the leak is in objects that no probe sees.
   */
  private static final double MIN_EXPLAINED = 1 / 32.0;

  private static final double MIN_LISTED_SHARE = 0.05;

  private Suspects() {}

  /**
   * Returns the sources, the largest first, or none if the samples do not explain the rise.
   *
   * @param grownBytes by how much the data grew while the samples were taken
   * @param risenBytes by how much it has grown in all
   * @param maxExplained samples that weigh more than this many times the growth will yet die
   */
  static List<Leak.Source> of(
      List<Sample> leftBehind, double grownBytes, long risenBytes, double maxExplained) {
    Map<String, Long> byOwner = new HashMap<>();
    double allBytes = 0;
    for (Sample sample : leftBehind) {
      byOwner.merge(sample.owner(), sample.weightBytes(), Long::sum);
      allBytes += sample.weightBytes();
    }
    if (leftBehind.size() < MIN_SAMPLES
        || allBytes < MIN_EXPLAINED * grownBytes
        || allBytes > maxExplained * grownBytes) {
      return List.of();
    }
    List<Leak.Source> sources = new ArrayList<>();
    for (Map.Entry<String, Long> owner : byOwner.entrySet()) {
      double share = owner.getValue() / allBytes;
      if (share >= MIN_LISTED_SHARE) {
        String name = owner.getKey();
        sources.add(new Leak.Source(name, (long) (share * risenBytes), siteOf(name, leftBehind)));
      }
    }
    sources.sort(Comparator.comparingLong(source -> -source.leftBehindBytes()));
    return List.copyOf(sources);
  }

  private static @Nullable String siteOf(String owner, List<Sample> leftBehind) {
    Map<String, Long> bySite = new HashMap<>();
    String heaviest = null;
    long mostBytes = 0;
    for (Sample sample : leftBehind) {
      String site = sample.site();
      if (site != null && sample.owner().equals(owner)) {
        long bytes = bySite.merge(site, sample.weightBytes(), Long::sum);
        heaviest = bytes > mostBytes ? site : heaviest;
        mostBytes = Math.max(mostBytes, bytes);
      }
    }
    return heaviest;
  }
}
