package dev.allocpacer.pacing.account;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.allocpacer.budget.Budget;
import dev.allocpacer.rate.Allowance;
import dev.allocpacer.rate.Demand;
import dev.allocpacer.threads.JvmHost;
import java.util.List;
import org.junit.jupiter.api.Test;

class FairSharesTest {
  private static final double TICK = 0.002;
  private static final double MB = 1 << 20;

  private final Budget budget = new Budget(Accounts.SHARES + 1);
  private final Accounts accounts = new Accounts(budget, new JvmHost(640 << 20));
  private final FairShares shares =
      new FairShares(accounts, budget.share(Accounts.SHARES), 640 << 20);

  /** Returns the MB a second that each lane gets once settled, when it wants the given rate. */
  private double[] serve(double allowedMb, List<Lane> lanes, double... wantedMb) {
    Allowance allowance = new Allowance();
    Demand demand = new Demand();
    allowance.burstBytes = allowedMb * MB / 50;
    int[] waiters = new int[lanes.size()];
    double[] got = new double[lanes.size()];
    for (int tick = -5000; tick < 1000; tick++) {
      for (int i = 0; i < got.length; i++) {
        Lane lane = lanes.get(i);
        long wanted = (long) (wantedMb[i] * MB * TICK);
        long bytes = lane.isHeld() ? Math.max(0, Math.min(wanted, lane.share().balance())) : wanted;
        lane.share().claim(lane.isHeld() ? bytes : 0);
        lane.addWaiter((bytes < wanted ? 1 : 0) - waiters[i]);
        waiters[i] = bytes < wanted ? 1 : 0;
        lane.share().count(bytes);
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
        List.of(
            accounts.pool("a").largeLane(),
            accounts.pool("b").largeLane(),
            accounts.pool("c").largeLane());
    double[] got = serve(400, lanes, 3000, 900, 20);
    assertThat(got[0]).isCloseTo(190, withinPercentage(2));
    assertThat(got[1]).isCloseTo(190, withinPercentage(2));
    assertThat(got[2]).isCloseTo(20, withinPercentage(1));
    assertThat(lanes.get(2).isHeld()).isFalse();
  }

  @Test
  void whatOnePoolCannotUseGoesToTheOther() {
    double[] got =
        serve(
            600,
            List.of(accounts.pool("a").largeLane(), accounts.pool("b").largeLane()),
            3000,
            280);
    assertThat(got[0]).isCloseTo(320, withinPercentage(2));
    assertThat(got[1]).isCloseTo(280, withinPercentage(2));
  }

  @Test
  void aLightPoolThatCatchesUpWhileTheHeavyOneIsStalledStaysLight() {
    Lane light = accounts.pool("light").largeLane();
    for (int tick = 0; tick < 10; tick++) {
      light.share().count(1 << 20);
      Demand demand = new Demand();
      shares.measure(TICK, demand);
      assertThat(demand.heavyBytesPerSecond).isZero();
    }
  }

  @Test
  void smallTasksAreSparedBesideLargeOnesButHeldWhenTheyAreTheLoad() {
    Account mixed = accounts.pool("mixed");
    Account small = accounts.pool("small");
    serve(400, List.of(mixed.largeLane(), mixed.smallLane(), small.smallLane()), 3000, 150, 3000);
    assertThat(mixed.largeLane().isHeld()).isTrue();
    assertThat(mixed.smallLane().isHeld()).isFalse();
    assertThat(small.smallLane().isHeld()).isTrue();
  }
}
