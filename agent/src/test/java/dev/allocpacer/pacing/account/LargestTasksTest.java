package dev.allocpacer.pacing.account;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.snapshot.LargeTask;
import java.util.List;
import org.junit.jupiter.api.Test;

class LargestTasksTest {
  private final LargestTasks largest = new LargestTasks();

  @Test
  void theTenThatHeldMostAreListedTheLargestFirst() {
    for (int i = 0; i < 50; i++) {
      largest.update(new TaskNotes(), "export", 1000, i * 7 % 50);
    }
    assertThat(largest.view())
        .extracting(LargeTask::heldBytes)
        .containsExactly(49L, 48L, 47L, 46L, 45L, 44L, 43L, 42L, 41L, 40L);
  }

  @Test
  void aTaskInFlightHasOneRowWithItsLatestFiguresAndItsUsualSite() {
    long before = System.currentTimeMillis();
    TaskNotes task = new TaskNotes();
    largest.update(new TaskNotes(), "other", 1, 1);
    largest.update(task, "http-#", 100, 10);
    for (String frame : List.of("parse", "load", "load", "load", "write")) {
      task.sampledAt(frame);
    }
    task.waited(3_000_000);
    task.setTraceId("4bf92f");
    task.setTraceId(null);
    largest.update(task, "POST /graphql", 900, 80);
    assertThat(largest.view()).hasSize(2);
    LargeTask row = largest.view().get(0);
    assertThat(row)
        .isEqualTo(
            new LargeTask(
                "POST /graphql",
                row.startEpochMillis(),
                row.millis(),
                900,
                80,
                3,
                "load",
                "4bf92f"));
    assertThat(row.startEpochMillis()).isBetween(before, System.currentTimeMillis());
  }
}
