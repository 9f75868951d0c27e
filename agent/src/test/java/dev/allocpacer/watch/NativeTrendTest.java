package dev.allocpacer.watch;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.snapshot.NativeMemory;
import org.junit.jupiter.api.Test;

class NativeTrendTest {
  private static final long MB = 1 << 20;

  private final NativeTrend trend = new NativeTrend();

  @Test
  void aHeapThatIsTouchedOrGivenBackIsNoNativeGrowth() {
    trend.add(1000, 50 * MB, 1024 * MB);
    trend.add(2000, 1054 * MB, 1024 * MB);
    trend.add(3000, 1054 * MB, 64 * MB);
    assertThat(trend.view().grownBytes()).isEqualTo(30 * MB);
  }

  @Test
  void growthEndsWhenMemoryHasBeenLevelForAsLongAsItRose() {
    for (int second = 1; second <= 61; second++) {
      trend.add(second * 1000L, (300 + 10 * second) * MB, 300 * MB);
    }
    trend.add(100_000, 910 * MB, 300 * MB);
    assertThat(trend.view()).isEqualTo(new NativeMemory(610 * MB, 610 * MB, 600 * MB, true));
    trend.add(125_000, 910 * MB, 300 * MB);
    assertThat(trend.view().growing()).isFalse();
  }

  @Test
  void aHeapThatIsMappedThreeTimesCountsOnce() {
    String status = "Name:\tjava\nRssAnon:\t   1024 kB\nRssFile:\t 2048 kB\nRssShmem:\t 30720 kB\n";
    assertThat(ResidentMemory.parse(status).totalBytes(10 * MB)).isEqualTo(13 * MB);
    assertThat(ResidentMemory.parse("Name:\tjava\nVmRSS:\t 1 kB\n")).isNull();
  }
}
