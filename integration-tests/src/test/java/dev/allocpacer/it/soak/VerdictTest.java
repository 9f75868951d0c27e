package dev.allocpacer.it.soak;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.util.List;
import org.junit.jupiter.api.Test;

class VerdictTest {
  @Test
  void growthThatStopsInTheFirstHalfPasses() {
    assertThat(Verdict.faults(List.of(at(4, 0), at(8, 0), at(8, 0), at(8, 0)))).isEmpty();
  }

  @Test
  void growthThatGoesOnFailsAndSoDoesALoaderThatStays() {
    assertThat(Verdict.faults(List.of(at(4, 0), at(5, 0), at(6, 0), at(7, 1))))
        .containsExactly(
            "the second half added 2097152 bytes of reachable heap",
            "1 class loaders were not unloaded");
  }

  @Test
  void aStandDownLastsUntilTheNextEpisodeOrTheEnd() throws JsonProcessingException {
    String report =
        """
        {"atMillis": 1000, "episodes": [
          {"atMillis": 100, "state": "stood-down"},
          {"atMillis": 300, "state": "pacing"},
          {"atMillis": 950, "state": "stood-down"}]}
        """;
    assertThat(Verdict.stoodDownShare(new ObjectMapper().readTree(report))).isEqualTo(0.25);
  }

  private static Checkpoint at(long heapMb, long loadersAlive) {
    return new Checkpoint(heapMb << 20, 0, 3000, 10, 8, 100, loadersAlive, 1000, 5);
  }
}
