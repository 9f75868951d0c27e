package dev.allocpacer.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.metrics.BoundedSeries.Label;
import dev.allocpacer.metrics.BoundedSeries.Row;
import dev.allocpacer.metrics.BoundedSeries.Totals;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BoundedSeriesTest {
  private static final long GB = 1L << 30;

  private final BoundedSeries series = new BoundedSeries();

  @Test
  void seriesStayBoundedAndNeverFallWhileNamesComeAndGo() {
    Random random = new Random(1);
    Map<Label, Totals> seen = new HashMap<>();
    for (int round = 0; round < 200; round++) {
      List<Row> allocators = new ArrayList<>();
      for (int i = 0; i < 100; i++) {
        allocators.add(pool("p" + random.nextInt(5000), random.nextLong(GB), random.nextInt(2)));
      }
      Map<Label, Totals> now = series.update(allocators);
      seen.forEach(
          (label, before) ->
              assertThat(now.get(label).get(0)).isGreaterThanOrEqualTo(before.get(0)));
      seen.putAll(now);
    }
    assertThat(seen).hasSize(BoundedSeries.MOST_NAMES + 1);
  }

  @Test
  void aWaiterFindsAPlaceAfterManyHeavyPoolsAndEveryByteIsSomewhere() {
    List<Row> allocators = new ArrayList<>();
    for (int i = 0; i < 99; i++) {
      allocators.add(pool("heavy" + i, GB, 0));
    }
    allocators.add(pool("waiter", 5, 1));

    Map<Label, Totals> now = series.update(allocators);

    assertThat(now).containsKey(new Label("waiter", "pool"));
    assertThat(now.values().stream().mapToDouble(totals -> totals.get(0)).sum())
        .isEqualTo(99.0 * GB + 5);
  }

  @Test
  void namesThatWouldBeSentAlikeShareOneSeries() {
    String start = "x".repeat(BoundedSeries.LONGEST_NAME);

    Map<Label, Totals> now =
        series.update(
            List.of(
                pool(start + "a", 1, 1),
                pool(start + "b", 2, 1),
                pool("\ud800", 4, 1),
                pool("\ud801", 8, 1)));

    assertThat(now.values()).extracting(totals -> totals.get(0)).containsExactly(3.0, 12.0, 0.0);
  }

  private static Row pool(String name, long bytes, long waits) {
    return new Row(Label.of(name, "pool"), new Totals(bytes, waits), waits > 0);
  }
}
