package dev.allocpacer.budget;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class BudgetTest {
  private static final long MILLI = 1_000_000;

  private final Budget budget = new Budget(1);
  private final TaxedBudget taxed = budget.taxed();

  @Test
  void aClaimCostsItsSizeTimesTheTaxAndAtLeastOne() {
    taxed.restart(1000, 2.5);
    taxed.claim(100, false);
    assertThat(taxed.balance()).isEqualTo(750);
    taxed.claim(0, false);
    assertThat(taxed.balance()).isEqualTo(749);
  }

  @Test
  void onlyAForcedClaimOverdrawsTheBudget() {
    taxed.restart(100, 1);
    assertThat(taxed.claim(101, false)).isEqualTo(TaxedBudget.REFUSED);
    assertThat(taxed.balance()).isEqualTo(100);
    assertThat(taxed.claim(101, true)).isNotEqualTo(TaxedBudget.REFUSED);
    assertThat(taxed.balance()).isEqualTo(-1);
  }

  @Test
  void aRefundCountsOnlyInTheEpochOfItsClaim() {
    taxed.restart(100, 2);
    int epoch = taxed.claim(30, false);
    taxed.refund(10, epoch);
    assertThat(taxed.balance()).isEqualTo(60);
    taxed.restart(100, 2);
    taxed.refund(10, epoch);
    assertThat(taxed.balance()).isEqualTo(100);
  }

  @Test
  void hugeValuesSaturateAndKeepTheirSign() {
    taxed.restart(Long.MAX_VALUE, Double.MAX_VALUE);
    taxed.payIn(Long.MAX_VALUE);
    assertThat(taxed.balance()).isPositive();
    for (int i = 0; i < 5; i++) {
      taxed.claim(Long.MAX_VALUE, true);
    }
    assertThat(taxed.balance()).isNegative();
  }

  @Test
  void claimsAndRefundsConserveBothBudgetsUnderContention() throws Exception {
    taxed.restart(1_000_000, 3);
    Share share = budget.share(0);
    List<Callable<long[]>> threads = new ArrayList<>();
    for (int seed = 0; seed < 6; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      threads.add(() -> trade(share, random));
    }
    long taxedChange = 0;
    long shareChange = 0;
    ExecutorService pool = Executors.newFixedThreadPool(threads.size());
    for (Future<long[]> result : pool.invokeAll(threads)) {
      taxedChange += result.get()[0];
      shareChange += result.get()[1];
    }
    pool.shutdown();
    assertThat(taxed.balance()).isEqualTo(1_000_000 + taxedChange);
    assertThat(share.balance()).isEqualTo(shareChange);
  }

  private long[] trade(Share share, SplittableRandom random) {
    long[] change = new long[2];
    for (int i = 0; i < 30_000; i++) {
      long bytes = random.nextLong(1, 5000);
      share.claim(bytes);
      change[1] -= bytes;
      int epoch = taxed.claim(bytes, random.nextInt(10) == 0);
      if (epoch == TaxedBudget.REFUSED) {
        taxed.payIn(4 * bytes);
        change[0] += 4 * bytes;
      } else {
        long unused = random.nextLong(1, bytes + 1);
        taxed.refund(unused, epoch);
        share.grant(unused);
        change[0] += 3 * (unused - bytes);
        change[1] += unused;
      }
    }
    return change;
  }

  @Test
  void ticketsAreServedInOrder() {
    Share share = budget.share(0);
    long first = share.claim(100);
    long second = share.claim(50);
    share.grant(120);
    assertThat(share.shortfall(first)).isNegative();
    assertThat(share.shortfall(second)).isEqualTo(30);
  }

  @Test
  void aLimitLetsATenthOfASecondPassAndSavesNoMore() {
    RateLimit limit = new RateLimit(1000, 0);
    long later = 60_000 * MILLI;
    assertThat(limit.claim(100, later)).isZero();
    assertThat(limit.claim(50, later)).isEqualTo(50 * MILLI);
    assertThat(limit.claim(-20, later)).isEqualTo(30 * MILLI);
  }

  @Test
  void noClaimOnALimitYieldsANegativeWait() {
    SplittableRandom random = new SplittableRandom(7);
    for (long rate : new long[] {0, 1, 1 << 20, Long.MAX_VALUE}) {
      long now = random.nextLong();
      RateLimit limit = new RateLimit(rate, now);
      for (int i = 0; i < 1000; i++) {
        now += random.nextLong(1000 * MILLI);
        assertThat(limit.claim(random.nextLong() >> random.nextInt(64), now)).isNotNegative();
      }
    }
  }

  @Test
  void aLeaseOutlivesAPauseButNotItsController() {
    Lease lease = budget.lease();
    lease.renew(0);
    assertThat(lease.holds(5000 * MILLI)).as("just after a long pause").isTrue();
    lease.renew(5002 * MILLI);
    assertThat(lease.holds(5200 * MILLI)).isTrue();
    assertThat(lease.holds(6000 * MILLI)).isTrue();
    assertThat(lease.holds(6200 * MILLI)).as("no renewal followed").isFalse();
  }
}
