package dev.allocpacer.leak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The heap has 1,000 MB, and each step is one collection of the whole of it. */
class LiveTrendTest {
  private static final long MB = 1 << 20;

  private LiveTrend trend = new LiveTrend();
  private long stepMillis = 1000;
  private long loadedMillis;
  private int step;

  /** Returns the rises that showed during so many further steps. */
  private List<Rise> run(int steps, IntUnaryOperator megabytesAt) {
    List<Rise> seen = new ArrayList<>();
    for (int i = 0; i < steps; i++) {
      long nowMillis = ++step * stepMillis;
      trend.add(nowMillis, megabytesAt.applyAsInt(i) / 999.9, true);
      Rise rise = trend.rise(nowMillis, loadedMillis, 1000 * MB);
      if (rise != null) {
        seen.add(rise);
      }
    }
    return seen;
  }

  @ParameterizedTest
  @ValueSource(longs = {200, 60_000, 86_400_000})
  void aSteadyLeakShowsWithItsRateOnAnyScaleOfTime(long millis) {
    stepMillis = millis;
    run(100, i -> 300);
    List<Rise> seen = run(60, i -> 300 + 10 * i);
    assertThat(seen.get(0).liveBytes()).isEqualTo(500 * MB);
    assertThat(seen).hasSize(40);
    Rise last = seen.get(39);
    assertThat(last.bytesPerSecond()).isCloseTo(10e3 * MB / millis, withinPercentage(5));
    assertThat(last.grownBytes()).isBetween(540 * MB, 600 * MB);
  }

  @Test
  void whatWasLoadedJustBeforeALeakIsNoPartOfIt() {
    stepMillis = 200;
    run(3, i -> 20);
    List<Rise> seen = run(50, i -> 350 + 10 * i);
    assertThat(seen.get(seen.size() - 1).grownBytes()).isBetween(440 * MB, 490 * MB);
  }

  @Test
  void aLeakThatOnlyAFewCollectionsShowIsARiseWithoutABreak() {
    int[] megabytes = {178, 256, 295, 324, 350, 387, 445, 477, 541, 592, 656, 742, 836, 842, 877};
    stepMillis = 100;
    run(10, i -> 55);
    run(9 * 24 + 1, i -> megabytes[i / 24]);
    assertThat(run(5 * 24, i -> megabytes[10 + i / 24])).hasSize(5 * 24);
  }

  @Test
  void theCollectorIsBehindForSomeSecondsAfterEachNewTrouble() {
    trend.noteTroubles(1000, 0);
    assertThat(trend.isCollectorBehind(1000)).isFalse();
    trend.noteTroubles(2000, 1);
    trend.noteTroubles(4000, 1);

    assertThat(trend.isCollectorBehind(4000)).isTrue();
    assertThat(trend.isCollectorBehind(6000)).isFalse();
  }

  @Test
  void aLeakShowsBeneathBursts() {
    run(100, i -> i % 10 < 3 ? 700 : 300);
    assertThat(run(200, i -> 300 + 2 * i + (i % 10 < 3 ? 300 : 0))).isNotEmpty();
  }

  @Test
  void aRiseThatLevelsOffEnds() {
    run(10, i -> 300);
    assertThat(run(40, i -> 300 + 10 * i)).isNotEmpty();
    run(30, i -> 690);
    assertThat(run(100, i -> 690)).isEmpty();
  }

  @Test
  void dataThatIsLoadedInOneStepIsNoRise() {
    run(10, i -> 300);
    assertThat(run(100, i -> 800)).isEmpty();
  }

  @Test
  void whatIsLoadedDuringTheStartIsNoRise() {
    loadedMillis = 40 * stepMillis;
    assertThat(run(100, i -> Math.min(850, 10 + 20 * i))).isEmpty();
  }

  @Test
  void dataThatHasFallenAgainIsNoRiseTheNextTime() {
    IntUnaryOperator bursts = i -> 100 + 40 * (i % 20);
    run(21, bursts);
    assertThat(run(200, i -> bursts.applyAsInt(i + 1))).isEmpty();
  }

  @Test
  void garbageThatNoCollectionOfTheWholeHeapHasSeenIsNoRise() {
    run(10, i -> 300);
    for (int i = 0; i < 60; i++) {
      trend.add(++step * stepMillis, 0.3 + 0.01 * i, false);
      assertThat(trend.rise(step * stepMillis, 0, 1000 * MB)).isNull();
    }
  }

  @Test
  void floatingGarbageOnLevelDataIsSeldomARise() {
    int fooled = 0;
    for (int seed = 0; seed < 100; seed++) {
      Random random = new Random(seed);
      trend = new LiveTrend();
      fooled += run(1000, i -> 600 + random.nextInt(250)).isEmpty() ? 0 : 1;
    }
    assertThat(fooled).isLessThan(10);
  }
}
