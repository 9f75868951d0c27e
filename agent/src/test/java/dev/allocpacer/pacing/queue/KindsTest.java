package dev.allocpacer.pacing.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class KindsTest {
  private static final int KEY = 12345;

  private final Kinds kinds = new Kinds();

  private void run(int heavy, int light) {
    for (int i = 0; i < light; i++) {
      kinds.countLightRun(KEY);
    }
    for (int i = 0; i < heavy; i++) {
      kinds.of(KEY).countHeavyRun();
    }
  }

  @Test
  void aSmallFirstRunDoesNotHalveTheUsualSize() {
    Kind kind = kinds.of(KEY);
    kind.learnSize(2, 2, 1);
    kind.learnSize(100, 100, 1);

    assertThat(kind.usualPeakBytes()).isEqualTo(75);
  }

  @Test
  void aKindIsHeavyAfterTwoHeavyTasks() {
    run(1, 0);
    assertThat(kinds.isHeavy(KEY)).isFalse();
    run(1, 0);
    assertThat(kinds.isHeavy(KEY)).isTrue();
    assertThat(kinds.isHeavy(KEY + 1)).isFalse();
  }

  @Test
  void aRareLightTaskSuchAsABadRequestChangesNothing() {
    run(2, 1);
    for (int round = 0; round < 200; round++) {
      assertThat(kinds.isHeavy(KEY)).isTrue();
      run(20, 1);
    }
  }

  @Test
  void aBurstOfHeavyTasksDoesNotMakeAMixedKindHeavy() {
    run(200, 50);
    assertThat(kinds.isHeavy(KEY)).isFalse();
  }

  @Test
  void aKindThatTurnsLightIsNoLongerHeavy() {
    run(100, 0);
    run(0, 8);
    assertThat(kinds.isHeavy(KEY)).isFalse();
  }

  @Test
  void aKindThatIsMarkedMixedIsNotHeavy() {
    kinds.markMixed(KEY);
    run(1000, 0);
    assertThat(kinds.isHeavy(KEY)).isFalse();
  }

  @Test
  void twoKindsThatBelongInOneSlotAreBothLearntWhileTheyAlternate() {
    for (int i = 0; i < 2; i++) {
      kinds.of(KEY).countHeavyRun();
      kinds.of(KEY + 1).countHeavyRun();
    }
    assertThat(kinds.isHeavy(KEY) && kinds.isHeavy(KEY + 1)).isTrue();
  }

  @Test
  void aMillionLightKindsDisplaceNoHeavyOne() {
    run(2, 0);
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 1_000_000; i++) {
      kinds.countLightRun(random.nextInt());
    }
    assertThat(kinds.isHeavy(KEY)).isTrue();
  }
}
