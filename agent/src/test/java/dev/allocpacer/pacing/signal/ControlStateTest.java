package dev.allocpacer.pacing.signal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.config.Settings;
import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.threads.JvmHost;
import org.junit.jupiter.api.Test;

class ControlStateTest {
  @Test
  void armingThatRacesWithAStopLeavesTheSitesDisarmed() {
    ControlState control =
        new ControlState(new Rules(Settings.defaults(), 0), new JvmHost(1 << 30));
    control.stop();
    control.arm(true);
    assertThat(AllocPacerHook.isArmed()).isFalse();
  }
}
