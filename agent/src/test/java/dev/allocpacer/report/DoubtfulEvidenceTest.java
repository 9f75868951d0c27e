package dev.allocpacer.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.snapshot.Episode;
import dev.allocpacer.snapshot.Trouble;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;

/** Courses of the live data that are easily mistaken for each other. The heap has 640 MB. */
class DoubtfulEvidenceTest {
  private final Example example = new Example();

  private String causeOf(IntUnaryOperator megabytesAt) {
    return example.live(megabytesAt).snapshot().diagnosis().cause();
  }

  private void useG1WithoutTrouble() {
    example.collector = "g1";
    example.troubledSeconds = 0;
    example.trouble = new Trouble(null, null, null, 0L, null, 0L);
    example.rate = 25.0 * Example.MB;
  }

  @Test
  void dataThatDrainedWhileItsProducerWasHeldIsABacklog() {
    useG1WithoutTrouble();
    example.episodes = List.of(new Episode(1500, "pacing", Episode.BACKLOG));

    assertThat(causeOf(second -> 480 + 20 * (second % 4))).isEqualTo("growing-live-data");
    assertThat(example.snapshot().diagnosis().culprit()).isEqualTo("batch-#");
  }

  @Test
  void aCacheThatIsLoadedAndThenKeptOrDroppedIsNoBacklog() {
    useG1WithoutTrouble();

    assertThat(causeOf(second -> Math.min(20 * second, 550))).isEqualTo("heap-too-small");
    assertThat(causeOf(second -> second < 40 ? Math.min(20 * second, 550) : 100))
        .isNotEqualTo("growing-live-data");
  }

  @Test
  void highReadingsOfAConcurrentCollectorProveNothingBesideLowOnes() {
    example.troubledSeconds = 55;
    example.waitedMillis = 0;

    assertThat(causeOf(second -> second == 60 ? 400 : 600)).isEqualTo("unknown");
  }

  @Test
  void stallsWithinOneSecondAreNoShortage() {
    example.troubledSeconds = 1;
    example.trouble = new Trouble(null, 2L, null, null, null, 0L);
    assertThat(causeOf(second -> 200)).isEqualTo("none");

    example.troubledSeconds = 2;
    assertThat(causeOf(second -> 200)).isEqualTo("allocation-rate");
  }
}
