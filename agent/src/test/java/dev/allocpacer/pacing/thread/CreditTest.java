package dev.allocpacer.pacing.thread;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.hook.AllocPacerHook;
import org.junit.jupiter.api.Test;

class CreditTest {
  @Test
  void anArrayThatCannotFitIsNeverChargedToAVirtualThread() {
    Credit credit = new Credit(1);
    AllocPacerHook.setCountdown(1, 0);
    credit.settle(-1, 0, 0, 0);
    credit.extend(1000);
    AllocPacerHook.setCountdown(1, 1000 - (16L << 30));
    assertThat(credit.settle(-1, 16L << 30, 0, 0)).isZero();
    credit.extend(1000);
    AllocPacerHook.setCountdown(1, -32);
    assertThat(credit.settle(-1, 32, 32, 0)).isEqualTo(1000);
  }
}
