package dev.allocpacer.pacing.admission;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class VirtualThreadProbeTest {
  private static final long SECOND = 1_000_000_000;
  private static final double ROOM_BYTES = 400e6;

  private final VirtualThreadProbe probe = new VirtualThreadProbe();
  private long nowNanos;

  /** Lets a second pass, and returns whether the sites are armed then. */
  private boolean arms(double bytesPerSecond, double roomBytes) {
    nowNanos += SECOND;
    probe.update(nowNanos, bytesPerSecond, roomBytes);
    return probe.isOn(nowNanos);
  }

  @Test
  void aRateThatCouldSoonFillTheRoomIsLookedAtOnceAndAgainWhenItRises() {
    assertThat(arms(ROOM_BYTES / 10, ROOM_BYTES)).isFalse();
    assertThat(arms(ROOM_BYTES, ROOM_BYTES)).isTrue();
    assertThat(arms(ROOM_BYTES, ROOM_BYTES)).isFalse();
    assertThat(arms(2 * ROOM_BYTES, ROOM_BYTES)).isTrue();
  }

  @Test
  void aSlowRateIsLookedAtWhenTheRoomShrinks() {
    assertThat(arms(ROOM_BYTES / 100, ROOM_BYTES)).isFalse();
    assertThat(arms(ROOM_BYTES / 100, ROOM_BYTES / 2)).isTrue();
    assertThat(arms(0, ROOM_BYTES / 4)).as("with no virtual thread at work").isFalse();
  }
}
