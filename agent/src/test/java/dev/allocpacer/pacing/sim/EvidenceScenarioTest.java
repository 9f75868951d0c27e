package dev.allocpacer.pacing.sim;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** How much light work must suffer before the rate is paced. */
class EvidenceScenarioTest {
  @Test
  void aStallOfSecondsIsPreventedTheFirstTime() {
    ModelHeap heap = Heaps.ZGC.of(16384, 4000);
    heap.processors = 8;
    World paced = new World(heap, 1).paced("");
    for (int i = 0; i < 8; i++) {
      new Looper(paced, "batch-" + i, seconds -> seconds < 120 ? 40 : 1500);
    }
    new Looper(paced, "request", seconds -> 16).catchesUp = true;

    assertThat(paced.run(145).stalledSeconds("request")).isZero();
  }

  @Test
  void lettingGoIsTriedEverMoreRarelyIfItHurts() {
    World paced = new World(Heaps.ZGC.of(640, 200), 1).paced("tolerance=1s");
    new Looper(paced, "batch", seconds -> 3000);
    new Looper(paced, "request", seconds -> 16).catchesUp = true;
    int longStalls = 0;
    while (paced.seconds() < 100) {
      // This collector is quick only while the rate is paced.
      if (paced.run(1).pacer().status().allowedBytesPerSecond() == null) {
        paced.heap.pause(3);
        longStalls++;
        paced.run(3);
      }
    }

    assertThat(longStalls).isBetween(2, 5);
  }
}
