package dev.allocpacer.pacing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.policy.Allowance;
import dev.allocpacer.policy.Demand;
import java.util.List;
import org.junit.jupiter.api.Test;

class FairSharesTest {
  private static final double TICK = 0.002;
  private static final double MB = 1 << 20;

  private final Budget budget = new Budget(Accounts.SHARES + 1);
  private final Accounts accounts = new Accounts(budget);
  private final FairShares shares =
      new FairShares(accounts, budget.share(Accounts.SHARES), 640 << 20);

  /** Returns the MB a second that each lane gets once settled, when it wants the given rate. */
  private double[] serve(double allowedMb, List<Lane> lanes, double... wantedMb) {
    Allowance allowance = new Allowance();
    Demand demand = new Demand();
    allowance.burstBytes = allowedMb * MB / 50;
    double[] got = new double[lanes.size()];
    for (int tick = -5000; tick < 1000; tick++) {
      for (int i = 0; i < got.length; i++) {
        Lane lane = lanes.get(i);
        long wanted = (long) (wantedMb[i] * MB * TICK);
        long bytes = lane.held ? Math.max(0, Math.min(wanted, lane.share.balance())) : wanted;
        lane.share.claim(lane.held ? bytes : 0);
        lane.waiters.set(bytes < wanted ? 1 : 0);
        lane.counted.addAndGet(bytes);
        got[i] += tick < 0 ? 0 : bytes / MB / (1000 * TICK);
      }
      shares.measure(TICK, demand);
      allowance.bytesPerSecond = Math.max(MB, allowedMb * MB - demand.lightBytesPerSecond);
      shares.grant(allowance, TICK);
    }
    return got;
  }

  @Test
  void heavyPoolsShareEquallyAndALightOneIsNotHeld() {
    List<Lane> lanes =
        List.of(accounts.pool("a").heavy, accounts.pool("b").heavy, accounts.pool("c").heavy);
    double[] got = serve(400, lanes, 3000, 900, 20);
    assertThat(got[0]).isCloseTo(190, withinPercentage(2));
    assertThat(got[1]).isCloseTo(190, withinPercentage(2));
    assertThat(got[2]).isCloseTo(20, withinPercentage(1));
    assertThat(lanes.get(2).held).isFalse();
  }

  @Test
  void whatOnePoolCannotUseGoesToTheOther() {
    double[] got =
        serve(600, List.of(accounts.pool("a").heavy, accounts.pool("b").heavy), 3000, 280);
    assertThat(got[0]).isCloseTo(320, withinPercentage(2));
    assertThat(got[1]).isCloseTo(280, withinPercentage(2));
  }

  @Test
  void aLightPoolThatCatchesUpWhileTheHeavyOneIsStalledStaysLight() {
    Lane light = accounts.pool("light").heavy;
    for (int tick = 0; tick < 10; tick++) {
      light.counted.addAndGet(1 << 20);
      shares.measure(TICK, new Demand());
      assertThat(light.heavy).isFalse();
    }
  }

  @Test
  void smallTasksAreSparedBesideLargeOnesButHeldWhenTheyAreTheLoad() {
    Account mixed = accounts.pool("mixed");
    Account small = accounts.pool("small");
    serve(400, List.of(mixed.heavy, mixed.light, small.light), 3000, 150, 3000);
    assertThat(mixed.heavy.held).isTrue();
    assertThat(mixed.light.held).isFalse();
    assertThat(small.light.held).isTrue();
  }
}
