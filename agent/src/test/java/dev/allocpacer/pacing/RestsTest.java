package dev.allocpacer.pacing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.config.Settings;
import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.policy.Allowance;
import dev.allocpacer.policy.Demand;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RestsTest {
  private static final double RATE = 1e9;

  private final Demand demand = new Demand();
  private final Allowance allowance = new Allowance();
  private double bytesPerSecond = RATE;
  private long estimatedBytesPerTick;
  private long nowNanos;
  private Board board;
  private Rests rests;

  @BeforeEach
  void arm() {
    armWith("", true);
  }

  private void armWith(String options, boolean possible) {
    board = new Board(new Rules(Settings.parse(options)));
    board.armed = true;
    rests = new Rests(board, possible);
    nowNanos = System.nanoTime();
  }

  @AfterEach
  void disarm() {
    AllocPacerHook.arm(false);
  }

  /** Returns the share of a second's ticks after which a small site did not count. */
  private double restingShare() {
    AllocPacerHook.arm(true);
    long id = AllocPacerHook.idOf(Thread.currentThread());
    int skipped = 0;
    for (int tick = 0; tick < 500; tick++) {
      nowNanos += 2_000_000;
      board.estimatedBytes += board.restMarks % 2 == 0 ? estimatedBytesPerTick : 0;
      rests.tick(nowNanos, bytesPerSecond, demand, allowance);
      AllocPacerHook.setCountdown(id, 1 << 30);
      AllocPacerHook.object();
      skipped += AllocPacerHook.countdown(id) == 1 << 30 ? 1 : 0;
      AllocPacerHook.array1(1 << 20);
      assertThat(AllocPacerHook.countdown(id)).isLessThan((1 << 30) - (1 << 20));
    }
    return skipped / 500.0;
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "limit=10GB/s"})
  void sitesMostlyRestWhereNoBudgetIsNear(String options) {
    armWith(options, true);
    assertThat(restingShare()).isBetween(0.8, 0.92);
  }

  @ParameterizedTest
  @ValueSource(strings = {"limit=200MB/s", "policy=shenandoah"})
  void aTightLimitAndTheTaxNeedEverySite(String options) {
    armWith(options, true);
    assertThat(restingShare()).isZero();
  }

  @Test
  void sitesOfEliminatedObjectsRestThoughTheHeapDoesNotFill() {
    bytesPerSecond = 0;
    assertThat(restingShare()).isZero();
    estimatedBytesPerTick = 2_000_000;
    assertThat(restingShare()).isBetween(0.8, 0.92);
  }

  @Test
  void thereIsNoRestWithoutRoomForALateTick() {
    allowance.slackBytes = RATE / 100;
    assertThat(restingShare()).isZero();
  }

  @Test
  void thereIsNoRestWhileThreadsWait() {
    demand.waiting = true;
    assertThat(restingShare()).isZero();
  }

  @Test
  void thereIsNoRestWithVirtualThreadsAbout() {
    board.uncountedRefilled = true;
    assertThat(restingShare()).isZero();
  }

  @Test
  void anEarlierReleasesHookIsNotAskedToRest() {
    armWith("", false);
    assertThat(restingShare()).isZero();
  }

  @Test
  void bytesThatPassDuringARestAreChargedAtTheNextLook() {
    Credit credit = new Credit();
    credit.settle(1, 1000, 0, 0, board);
    assertThat(credit.spansRest(board)).isFalse();
    board.restMarks = 2;
    assertThat(credit.spansRest(board)).isTrue();
    assertThat(credit.settle(1, 50_001_000, 0, 0, board)).isEqualTo(50_000_000);
    assertThat(credit.spansRest(board)).isFalse();
  }

  @Test
  void aThreadThatLivesOnlyDuringARestIsChargedInFull() {
    board.rested = true;
    assertThat(new Credit().settle(1, 9_000_000, 9_000_000, 0, board)).isEqualTo(9_000_000);
  }
}
