package dev.allocpacer.gc.steering;

import static dev.allocpacer.gc.steering.CollectorRequest.COLLECT;
import static dev.allocpacer.gc.steering.CollectorRequest.COLLECT_SOON;
import static dev.allocpacer.gc.steering.CollectorRequest.NONE;
import static dev.allocpacer.gc.steering.CollectorRequest.STAND_BY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.sensor.ScriptedG1;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

class G1SteeringTest {
  private static final long SECOND = 1_000_000_000;

  private final Flags flags = new Flags();
  private final ScriptedG1 g1 = new ScriptedG1(25);

  /** One of these happens each time that the steering sleeps. */
  private final Queue<Runnable> script = new ArrayDeque<>();

  private long nowNanos;
  private G1Steering steering = newSteering();

  /** The flags, and G1's own rule for what they mean. */
  private static final class Flags implements PeriodicFlags {
    long intervalMillis;
    double threshold;
    double load = 1.5;
    boolean heapIsFull;
    boolean everCollected;
    boolean prepared;

    boolean collects() {
      return intervalMillis > 0 && (threshold == 0 || (load >= 0 && load <= threshold));
    }

    boolean areDefault() {
      return intervalMillis == 0 && threshold == 0;
    }

    @Override
    public void prepare() {
      prepared = true;
    }

    @Override
    public boolean areUnused() {
      return areDefault();
    }

    @Override
    public long intervalMillis() {
      if (heapIsFull) {
        throw new OutOfMemoryError();
      }
      return intervalMillis;
    }

    @Override
    public void setIntervalMillis(long millis) {
      intervalMillis = millis;
      everCollected |= collects();
    }

    @Override
    public void setLoadThreshold(double next) {
      threshold = next;
      everCollected |= collects();
    }

    @Override
    public double loadAverage() {
      return load;
    }
  }

  private G1Steering newSteering() {
    return new G1Steering(
        flags,
        g1,
        () -> nowNanos,
        nanos -> {
          nowNanos += nanos;
          if (!script.isEmpty()) {
            script.remove().run();
          }
        });
  }

  private void periodicPause() {
    assertThat(flags.collects()).isTrue();
    g1.periodic(() -> g1.young(1));
  }

  @Test
  void standingByAndLettingGoNeverLetG1Collect() {
    steering.apply(STAND_BY);
    assertThat(flags.intervalMillis).isPositive();
    steering.apply(COLLECT_SOON);
    steering.apply(NONE);
    assertThat(flags.everCollected).isFalse();
    assertThat(flags.areDefault()).isTrue();
    assertThat(steering.notes()).isEmpty();
  }

  @Test
  void onlyAHeapThatGetsHalfFullPaysForPreparingTheFlags() {
    steering.apply(NONE);
    steering.review();
    assertThat(flags.prepared).isFalse();
    g1.edenBytes = ScriptedG1.MAX_BYTES / 2;
    steering.review();
    assertThat(flags.prepared).isTrue();
    assertThat(flags.areDefault()).isTrue();
  }

  @Test
  void aRequestLastsUntilTheNextDecisionAndIsReported() {
    for (int i = 0; i < 3; i++) {
      steering.apply(COLLECT);
      steering.apply(COLLECT);
      assertThat(flags.collects()).isTrue();
      steering.apply(STAND_BY);
      assertThat(flags.collects()).isFalse();
    }
    assertThat(steering.notes()).singleElement().asString().contains("3 times", "steer-gc=false");
  }

  @Test
  void atALoadAverageOfZeroItDoesNotStandByAndAsksEarlier() {
    flags.load = 0;
    steering.apply(STAND_BY);
    assertThat(flags.everCollected).isFalse();
    steering.apply(COLLECT_SOON);
    assertThat(flags.collects()).isTrue();
    steering.apply(STAND_BY);
    assertThat(flags.areDefault()).isTrue();
  }

  @Test
  void aLoadAverageThatDecaysEndsTheStandByBeforeItReachesZero() {
    steering.apply(STAND_BY);
    flags.load = 0.01;
    steering.review();
    assertThat(flags.areDefault()).isTrue();
  }

  @Test
  void aSystemWithoutALoadAverageCannotStandBy() {
    flags.load = -1;
    steering.apply(STAND_BY);
    assertThat(flags.intervalMillis).isZero();
    assertThat(flags.everCollected).isFalse();
  }

  @Test
  void theRequestOfAControllerThatHasStoppedExpires() {
    steering.apply(COLLECT);
    steering.review();
    assertThat(flags.collects()).isTrue();
    nowNanos += 2 * SECOND;
    steering.review();
    assertThat(flags.areDefault()).isTrue();
  }

  @Test
  void restoringIsForGoodAndWorksInAFullHeap() {
    steering.apply(STAND_BY);
    flags.heapIsFull = true;
    steering.restore();
    steering.apply(COLLECT);
    steering.collect();
    assertThat(flags.areDefault()).isTrue();
    assertThat(flags.everCollected).isFalse();
    assertThat(steering.canCollect()).isFalse();
  }

  @Test
  void aFlagThatTheUserSetAtTheStartIsLeftAlone() {
    flags.intervalMillis = 60_000;
    steering = newSteering();
    assertThat(steering.canCollect()).isFalse();
    steering.apply(STAND_BY);
    steering.restore();
    assertThat(flags.intervalMillis).isEqualTo(60_000);
    assertThat(flags.threshold).isZero();
    assertThat(steering.notes()).singleElement().asString().contains("leaves their flags alone");
  }

  @Test
  void aFlagThatTheUserSetsBetweenTwoEpisodesIsLeftAlone() {
    steering.apply(COLLECT);
    steering.apply(NONE);
    flags.threshold = 3;
    steering.apply(COLLECT);
    assertThat(flags.intervalMillis).isZero();
    assertThat(flags.threshold).isEqualTo(3);
    assertThat(steering.canCollect()).isFalse();
  }

  @Test
  void anIntervalThatTheUserSetsWhileWeHoldItStaysAndWorks() {
    steering.apply(STAND_BY);
    flags.intervalMillis = 60_000;
    steering.review();
    steering.apply(STAND_BY);
    steering.apply(NONE);
    assertThat(flags.intervalMillis).isEqualTo(60_000);
    assertThat(flags.threshold).isZero();
  }

  @Test
  void aCleaningTakesOneMarkingAndThenStandsByForAWhile() {
    script.addAll(List.of(this::periodicPause, () -> g1.young(1), g1::remark, g1::cleanup));
    steering.collect();
    assertThat(script).as("ends before the cleanup").hasSize(1);
    assertThat(flags.collects()).isFalse();
    assertThat(flags.intervalMillis).isPositive();
    nowNanos += 10 * SECOND;
    steering.review();
    assertThat(flags.areDefault()).isTrue();
    assertThat(steering.notes()).singleElement().asString().contains("direct buffers", "once");
  }

  @Test
  void aCleaningWaitsForAMarkingThatBeganAfterIt() {
    script.addAll(List.of(() -> g1.young(1), g1::remark, g1::cleanup));
    script.addAll(List.of(this::periodicPause, this::periodicPause, g1::remark, g1::cleanup));
    steering.collect();
    assertThat(script).hasSize(1);
  }

  @Test
  void aCleaningIsNotCutShortByTheController() {
    script.addAll(List.of(() -> steering.apply(NONE), this::periodicPause, g1::remark));
    steering.collect();
    assertThat(script).isEmpty();
  }

  @Test
  void aMarkingThatNeverComesIsNotAwaitedForEver() {
    steering.collect();
    assertThat(flags.collects()).isFalse();
  }
}
