package dev.allocpacer.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ReserveRuleTest {
  private static final long MB = 1 << 20;
  private static final int RESERVE_MB = 3;
  private static final double POLL_SECONDS = 0.6;

  /** A heap in which garbage fills a random part of the room at each reading. */
  private static final class Heap {
    final SplittableRandom random;
    final ReserveRule rule;
    boolean held = true;
    double seconds;
    double heldSeconds;

    Heap(int maxMb, int seed) {
      random = new SplittableRandom(seed);
      rule = new ReserveRule(RESERVE_MB * MB, maxMb * MB, 0);
    }

    /** Takes the room that there would be with no reserve, by the seconds since this call. */
    Heap run(double duration, DoubleUnaryOperator roomMb) {
      heldSeconds = 0;
      for (double since = 0; since < duration; since += POLL_SECONDS) {
        double mb = Math.max(0, roomMb.applyAsDouble(since) - (held ? RESERVE_MB : 0));
        seconds += POLL_SECONDS;
        held = rule.holds(held, (long) (mb * MB * random.nextDouble()), (long) (seconds * 1e9));
        heldSeconds += held ? POLL_SECONDS : 0;
      }
      return this;
    }
  }

  @Test
  void aHeapThatStaysNearlyFullHasTheReserve() {
    for (int seed = 0; seed < 20; seed++) {
      assertThat(new Heap(256, seed).run(3600, seconds -> 40).heldSeconds).isLessThan(120);
    }
  }

  @Test
  void itIsKeptWhereItCostsLittle() {
    assertThat(new Heap(256, 1).run(600, seconds -> 150).heldSeconds).isGreaterThan(599);
    assertThat(new Heap(4096, 1).run(600, seconds -> 400).heldSeconds).isGreaterThan(599);
  }

  @Test
  void itIsTakenBackWhenRoomReturns() {
    Heap heap = new Heap(256, 1).run(100, seconds -> 40);
    assertThat(heap.held).isFalse();
    assertThat(heap.run(5, seconds -> 150).held).isTrue();
  }

  @ParameterizedTest
  @ValueSource(doubles = {0.02, 0.1, 0.3, 0.5, 1, 3, 30})
  void itIsHeldAtTheEndOfALeak(double mbPerSecond) {
    for (int seed = 0; seed < 20; seed++) {
      Heap heap = new Heap(256, seed).run(150 / mbPerSecond, time -> 150 - mbPerSecond * time);
      assertThat(heap.held).as("seed %d", seed).isTrue();
    }
  }
}
