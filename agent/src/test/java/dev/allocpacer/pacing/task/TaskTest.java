package dev.allocpacer.pacing.task;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TaskTest {
  @Test
  void whatItAllocatedSinceTheControllerLookedCountsTowardsItsPeak() {
    Task task = new Task();
    task.begin(1000, 7, true, null);
    task.follow(task.serial());

    task.setPeakHeldBytes(50, 100, 0.5);

    assertThat(task.peakHeldBytes(1100)).isEqualTo(50);
    assertThat(task.peakHeldBytes(1500)).isEqualTo(250);
  }
}
