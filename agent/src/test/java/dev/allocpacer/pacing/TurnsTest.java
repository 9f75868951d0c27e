package dev.allocpacer.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.policy.Allowance;
import dev.allocpacer.policy.Demand;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TurnsTest {
  private static final long MAX_DELAY = 500_000_000;

  private final Turns turns = new Turns();
  private final Allowance allowance = new Allowance();

  private final Demand demand = new Demand();

  @BeforeEach
  void allowOneAtATime() {
    allowance.turns = 1;
    turns.tick(allowance, demand, 0, MAX_DELAY);
  }

  private ThreadState join() {
    ThreadState state = new ThreadState(new Thread(), 1);
    turns.join(state, 1000, 0);
    return state;
  }

  @Test
  void theOldestTaskGoesNext() {
    ThreadState first = join();
    ThreadState second = join();
    ThreadState third = join();
    assertThat(first.task.turn).isEqualTo(Task.Turn.ADMITTED);
    turns.leave(first);
    assertThat(second.task.turn).isEqualTo(Task.Turn.ADMITTED);
    assertThat(third.task.turn).isEqualTo(Task.Turn.QUEUED);
  }

  @Test
  void aTaskDoesNotStartWithoutRoomToFinish() {
    allowance.taskRoomBytes = 900;
    turns.tick(allowance, demand, 0, MAX_DELAY);
    ThreadState task = join();
    assertThat(task.task.turn).isEqualTo(Task.Turn.QUEUED);
    allowance.taskRoomBytes = 2000;
    turns.tick(allowance, demand, 0, MAX_DELAY);
    assertThat(demand.queueing).isFalse();
  }

  @Test
  void aTaskThatIsBlockedElsewhereFreesItsTurn() {
    join();
    ThreadState second = join();
    for (int tick = 0; tick < 6; tick++) {
      turns.tick(allowance, demand, 0, MAX_DELAY);
    }
    assertThat(second.task.turn).isEqualTo(Task.Turn.ADMITTED);
  }

  @Test
  void aTaskThatOnlyWaitsForAProcessorKeepsItsTurnLonger() {
    turns.join(new ThreadState(Thread.currentThread(), 1), 1000, 0);
    ThreadState second = join();
    for (int tick = 0; tick < 20; tick++) {
      turns.tick(allowance, demand, 0, MAX_DELAY);
    }
    assertThat(second.task.turn).isEqualTo(Task.Turn.QUEUED);
    assertThat(demand.tasksRunning).isOne();
    assertThat(demand.taskLacksRoom).isFalse();
  }

  @Test
  void nobodyWaitsForATurnForEver() {
    allowance.taskRoomBytes = 0;
    turns.tick(allowance, demand, 0, MAX_DELAY);
    ThreadState task = join();
    turns.tick(allowance, demand, 5 * MAX_DELAY, MAX_DELAY);
    assertThat(task.task.turn).isEqualTo(Task.Turn.ADMITTED);
  }
}
