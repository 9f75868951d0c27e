package dev.allocpacer.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.metrics.AllocatorTotals.Label;
import dev.allocpacer.metrics.AllocatorTotals.Totals;
import dev.allocpacer.snapshot.Allocator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class AllocatorTotalsTest {
  private static final long GB = 1L << 30;

  private final AllocatorTotals series = new AllocatorTotals();

  @Test
  void seriesStayBoundedAndNeverFallWhileNamesComeAndGo() {
    Random random = new Random(1);
    Map<Label, Totals> seen = new HashMap<>();
    for (int round = 0; round < 200; round++) {
      List<Allocator> allocators = new ArrayList<>();
      for (int i = 0; i < 100; i++) {
        allocators.add(pool("p" + random.nextInt(5000), random.nextLong(GB), random.nextInt(2)));
      }
      Map<Label, Totals> now = series.update(allocators);
      seen.forEach(
          (label, before) ->
              assertThat(now.get(label).bytes()).isGreaterThanOrEqualTo(before.bytes()));
      seen.putAll(now);
    }
    assertThat(seen).hasSize(AllocatorTotals.MOST_NAMES + 1);
  }

  @Test
  void aWaiterFindsAPlaceAfterManyHeavyPoolsAndEveryByteIsSomewhere() {
    List<Allocator> allocators = new ArrayList<>();
    for (int i = 0; i < 99; i++) {
      allocators.add(pool("heavy" + i, GB, 0));
    }
    allocators.add(pool("waiter", 5, 1));

    Map<Label, Totals> now = series.update(allocators);

    assertThat(now).containsKey(new Label("waiter", "pool"));
    assertThat(now.values().stream().mapToDouble(Totals::bytes).sum()).isEqualTo(99.0 * GB + 5);
  }

  @Test
  void namesThatWouldBeSentAlikeShareOneSeries() {
    String start = "x".repeat(AllocatorTotals.LONGEST_NAME);

    Map<Label, Totals> now =
        series.update(
            List.of(
                pool(start + "a", 1, 1),
                pool(start + "b", 2, 1),
                pool("\ud800", 4, 1),
                pool("\ud801", 8, 1)));

    assertThat(now.values()).extracting(Totals::bytes).containsExactly(3.0, 12.0, 0.0);
  }

  private static Allocator pool(String name, long bytes, long waits) {
    return new Allocator(name, "pool", bytes, 0, 0, waits, waits, 0, false, List.of());
  }
}
