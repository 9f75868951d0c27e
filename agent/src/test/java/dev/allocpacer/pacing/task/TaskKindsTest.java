package dev.allocpacer.pacing.task;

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
      kinds.noteHeavy(KEY);
    }
  }

  @Test
  void aKindIsSureAfterTwoHeavyTasks() {
    endHeavy(1);
    assertThat(kinds.isAlwaysHeavy(KEY)).isFalse();
    endHeavy(1);
    assertThat(kinds.isAlwaysHeavy(KEY)).isTrue();
    assertThat(kinds.isAlwaysHeavy(KEY + 1)).isFalse();
  }

  @Test
  void oneTaskOfAVastSizeIsEnoughUnlessTheKindHasBeenLight() {
    endHeavy(1);
    kinds.confirm(KEY);
    assertThat(kinds.isAlwaysHeavy(KEY)).isTrue();

    kinds.noteLight(KEY);
    endHeavy(1);
    kinds.confirm(KEY);
    assertThat(kinds.isAlwaysHeavy(KEY)).isFalse();
  }

  @Test
  void oneLightTaskKeepsItsKindOutOfTheQueueForLong() {
    endHeavy(100);
    kinds.noteLight(KEY);
    endHeavy(30);
    assertThat(kinds.isAlwaysHeavy(KEY)).isFalse();
    endHeavy(10);
    assertThat(kinds.isAlwaysHeavy(KEY)).isTrue();
  }

  @Test
  void twoKindsThatBelongInOneSlotAreBothLearntWhileTheyAlternate() {
    for (int i = 0; i < 2; i++) {
      kinds.noteHeavy(KEY);
      kinds.noteHeavy(KEY + 1);
    }
    assertThat(kinds.isAlwaysHeavy(KEY) && kinds.isAlwaysHeavy(KEY + 1)).isTrue();
  }

  @Test
  void aKindThatHasBeenLightIsNotTrustedForItsFirstHeavyTasks() {
    kinds.noteLight(KEY);
    endHeavy(9);
    assertThat(kinds.isAlwaysHeavy(KEY)).isFalse();
  }

  @Test
  void aMillionLightKindsDisplaceNoHeavyOne() {
    endHeavy(2);
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < 1_000_000; i++) {
      kinds.noteLight(random.nextInt());
    }
    assertThat(kinds.isAlwaysHeavy(KEY)).isTrue();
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
    assertThat(WorkNames.hashOfPath(one) == WorkNames.hashOfPath(other)).isEqualTo(same);
  }
}
