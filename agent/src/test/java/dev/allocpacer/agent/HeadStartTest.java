package dev.allocpacer.agent;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.config.Settings;
import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.log.Log;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A thread that is wrongly held would outlast the time limit. */
@Timeout(20)
class HeadStartTest {
  private static final String PATIENT = "max-delay=50s";

  private final PacingStart pacingStart = new PacingStart();

  @AfterEach
  void disconnect() {
    AllocPacerHook.connect(null);
    pacingStart.end();
  }

  private boolean watch(String options, long usedPercent) {
    Log log = new Log(Log.Level.OFF, line -> {});
    return new HeadStart(Settings.parse(options), pacingStart, log)
        .holdIfHeapFills(usedPercent, 100);
  }

  private static void allocate() {
    AllocPacerHook.setCountdown(AllocPacerHook.idOf(Thread.currentThread()), 0);
    AllocPacerHook.object();
  }

  private static Thread startBatch() {
    Thread batch = new Thread(HeadStartTest::allocate, "batch");
    batch.start();
    return batch;
  }

  @Test
  void aNewThreadWaitsForThePacerAndTheFirstDoesNot() throws InterruptedException {
    assertThat(watch(PATIENT, 50)).isTrue();
    Thread batch = startBatch();
    allocate();
    batch.join(100);
    assertThat(batch.isAlive()).isTrue();
    pacingStart.end();
    batch.join();
  }

  @ParameterizedTest
  @CsvSource({
    "max-delay=50s, 49, false",
    "'max-delay=50s,mode=observe', 90, true",
    "'max-delay=50s,protect=batch', 90, true",
    "max-delay=10ms, 90, true"
  })
  void aRoomyHeapAndTheOptionsLetItGo(String options, long usedPercent, boolean watchIsOver)
      throws InterruptedException {
    assertThat(watch(options, usedPercent)).isEqualTo(watchIsOver);
    startBatch().join();
    assertThat(pacingStart.hasEnded()).isFalse();
  }
}
