package dev.allocpacer.pacing.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.frameworks.Frameworks;
import dev.allocpacer.pacing.safety.StackCheck.Finding;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class StackProbeTest {
  private final StackProbe probe = new StackProbe();
  private final Object lock = new Object();

  /** Has the method by which Jetty asks a task whether it blocks. */
  public record SelectedTask(String getInvocationType) {}

  /** Runs on a new thread, whose frames are interpreted and hold no monitor of the test runner. */
  private static Finding onOwnThread(FutureTask<Finding> look) throws Exception {
    new Thread(look).start();
    return look.get();
  }

  @Test
  void aMonitorThatIsHeldIsFound() throws Exception {
    FutureTask<Finding> look =
        new FutureTask<>(
            () -> {
              synchronized (lock) {
                return probe.look(true);
              }
            });

    assertThat(onOwnThread(look)).isEqualTo(Finding.MONITOR);
  }

  @Test
  void aMonitorThatWasLeftIsNotHeld() throws Exception {
    FutureTask<Finding> look =
        new FutureTask<>(
            () -> {
              synchronized (lock) {
                lock.notifyAll();
              }
              return probe.look(true);
            });

    assertThat(onOwnThread(look)).isEqualTo(Finding.CLEAR);
  }

  @Test
  void aThreadIsTheSelectorUntilItsNonBlockingTaskEndsWhateverRunsWithin() {
    Frameworks.selectorRuns(new SelectedTask("NON_BLOCKING"));
    Frameworks.selectorRuns(new SelectedTask("BLOCKING"));
    Finding within = probe.look(true);
    Frameworks.selectorRuns(null);
    Finding afterInner = probe.look(true);
    Frameworks.selectorRuns(null);

    assertThat(within).isEqualTo(Finding.EVENT_LOOP);
    assertThat(afterInner).isEqualTo(Finding.EVENT_LOOP);
    assertThat(probe.look(true)).isNotEqualTo(Finding.EVENT_LOOP);
  }
}
