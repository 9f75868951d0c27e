package dev.allocpacer.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TaskKindsTest {
  private static final int KEY = 12345;

  private final TaskKinds kinds = new TaskKinds();

  private void endHeavy(int times) {
    for (int i = 0; i < times; i++) {
      kinds.ended(KEY, 1000, true);
    }
  }

  @Test
  void aKindIsSureAfterTwoHeavyTasks() {
    endHeavy(1);
    assertThat(kinds.sureBytes(KEY)).isZero();
    endHeavy(1);
    assertThat(kinds.sureBytes(KEY)).isEqualTo(1000);
    assertThat(kinds.sureBytes(KEY + 1)).isZero();
  }

  @Test
  void oneLightTaskKeepsItsKindOutOfTheQueueForLong() {
    endHeavy(100);
    kinds.ended(KEY, 10, false);
    endHeavy(30);
    assertThat(kinds.sureBytes(KEY)).isZero();
    endHeavy(10);
    assertThat(kinds.sureBytes(KEY)).isEqualTo(1000);
  }

  @Test
  void aMillionLightKindsDisplaceNoHeavyOne() {
    endHeavy(2);
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 1_000_000; i++) {
      kinds.ended(random.nextInt(), 10, false);
    }
    assertThat(kinds.sureBytes(KEY)).isEqualTo(1000);
  }

  @ParameterizedTest
  @CsvSource({
    "/orders/17/export, /orders/9f3b-42/export, true",
    "/orders/17/export, /orders/17, false",
    "/orders/17/export, /orders/17/status, false",
    "/a/b, /b/a, false",
    "/export, /row, false"
  })
  void pathsThatDifferOnlyInIdentifiersAreOneRoute(String one, String other, boolean same) {
    assertThat(TaskKinds.routeOf(one) == TaskKinds.routeOf(other)).isEqualTo(same);
  }
}
