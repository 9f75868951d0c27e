package dev.allocpacer.pacing.admission;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class VirtualAllocationTest {
  private final VirtualAllocation virtual = new VirtualAllocation();

  private void armedIntervals(int count, long carriedBytes, long estimatedBytes) {
    for (int i = 0; i < count; i++) {
      virtual.add(carriedBytes, estimatedBytes, 0.05, true);
    }
  }

  @Test
  void bytesThatDisarmedSitesMissLeaveTheScaleAlone() {
    armedIntervals(5, 2000, 1000);
    for (int i = 0; i < 50; i++) {
      virtual.disarmed();
      virtual.add(2000, i == 0 ? 100 : 0, 0.05, false);
    }
    assertThat(virtual.scale()).isEqualTo(2);

    armedIntervals(1, 2000, 10);
    assertThat(virtual.scale()).as("after an interval that was armed at its end").isEqualTo(2);
  }

  @Test
  void aThreadThatReachesNoSiteCannotInflateTheOthersWithoutBound() {
    armedIntervals(50, 1_000_000, 1);

    assertThat(virtual.scale()).isEqualTo(16);
  }
}
