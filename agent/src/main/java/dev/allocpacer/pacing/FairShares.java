package dev.allocpacer.pacing;

import dev.allocpacer.budget.Share;
import dev.allocpacer.policy.Allowance;
import dev.allocpacer.policy.Demand;

/**
 * Shares the allowed rate max-min fairly. Lanes that ask for less than the fair level are light and
 * never wait; the others split each tick's grant equally, and what one cannot use goes to the rest.
 * Only the controller calls it.
 */
final class FairShares {
  /** A lane this near the fair level counts as heavy, so that equals are treated alike. */
  private static final double NEAR_LEVEL = 0.75;

  /** A light lane is spared while holding the heavy lane beside it holds this much of the two. */
  private static final double HEAVY_LANE_SHARE = 0.25;

  /** A light thread that catches up after a pause looks heavy for about this much. */
  private static final double EXCUSED_HEAP_SHARE = 0.025;

  private static final double MOST_EXCUSED_BYTES = 32 << 20;

  /** While the collector frees nothing, the rates say little about what it can sustain. */
  private static final double LEAST_HEAPS_PER_SECOND = 0.2;

  /** Bytes of threads that never wait, which are light whatever their rate. */
  final Lane exempt;

  private final Accounts accounts;
  private final double excusedBytes;
  private final double leastCapacity;
  private final Lane[] active = new Lane[Accounts.SHARES];
  private final boolean[] spared = new boolean[Accounts.SHARES];
  private int activeCount;
  private int heavyCount;
  private long balanceBytes;

  FairShares(Accounts accounts, Share unused, long maxHeapBytes) {
    excusedBytes = Math.min(MOST_EXCUSED_BYTES, EXCUSED_HEAP_SHARE * maxHeapBytes);
    leastCapacity = LEAST_HEAPS_PER_SECOND * maxHeapBytes;
    this.accounts = accounts;
    exempt = new Lane(unused);
  }

  /** Works out who is heavy, and returns the bytes counted since the last tick. */
  long measure(double seconds, Demand demand) {
    long counted = exempt.measure(seconds);
    activeCount = 0;
    demand.waiting = false;
    for (int slot = 0; slot < accounts.extent(); slot++) {
      Account account = accounts.at(slot);
      if (account != null) {
        counted += account.heavy.measure(seconds) + account.light.measure(seconds);
        double heavyRate = account.heavy.bytesPerSecond();
        double both = heavyRate + account.light.bytesPerSecond();
        enlist(account.heavy, false, demand);
        enlist(account.light, heavyRate >= Math.max(1, HEAVY_LANE_SHARE * both), demand);
      }
    }
    double level = NEAR_LEVEL * fairLevel();
    demand.lightBytesPerSecond = exempt.lastingBytesPerSecond();
    demand.heavyBytesPerSecond = 0;
    heavyCount = 0;
    for (int i = 0; i < activeCount; i++) {
      Lane lane = active[i];
      // A heavy lane answers for the light lane that is spared on its account, which is next.
      double wanted = lane.demandBytesPerSecond;
      if (i + 1 < activeCount && spared[i + 1]) {
        wanted += active[i + 1].demandBytesPerSecond;
      }
      lane.heavy = !spared[i] && wanted >= level;
      if (lane.heavy) {
        heavyCount++;
        demand.heavyBytesPerSecond += lane.demandBytesPerSecond;
      } else {
        demand.lightBytesPerSecond += lane.lastingBytesPerSecond();
      }
    }
    return counted;
  }

  private void enlist(Lane lane, boolean spare, Demand demand) {
    boolean waiting = lane.waiters.get() > 0;
    demand.waiting |= waiting;
    if (waiting || lane.held || lane.bytesPerSecond() >= 1) {
      lane.estimateDemand(excusedBytes);
      spared[activeCount] = spare;
      active[activeCount++] = lane;
    }
  }

  /** Returns the rate at which the lanes that want more would use up what is being allocated. */
  private double fairLevel() {
    double slack = leastCapacity;
    double top = 0;
    for (int i = 0; i < activeCount; i++) {
      slack -= active[i].bytesPerSecond();
      top = Math.max(top, active[i].demandBytesPerSecond);
    }
    double level = 0;
    for (int before = -1; ; ) {
      double capacity = Math.max(0, slack);
      int above = 0;
      for (int i = 0; i < activeCount; i++) {
        if (active[i].demandBytesPerSecond >= level) {
          capacity += active[i].bytesPerSecond();
          above++;
        }
      }
      if (above == 0 || above == before) {
        return Math.max(1, Math.min(level, top));
      }
      before = above;
      level = Math.max(level, capacity / above);
    }
  }

  /** Pays one tick's allowance in to the heavy lanes, or releases all if there is no bound. */
  void grant(Allowance allowance, double seconds) {
    double cap = allowance.burstBytes / Math.max(1, heavyCount);
    double left = allowance.bytesPerSecond * seconds;
    int hungry = heavyCount;
    for (int i = 0; i < activeCount; i++) {
      Lane lane = active[i];
      boolean hold = lane.heavy && allowance.bounded();
      if (hold && !lane.held) {
        // Debt from an earlier spell is forgiven.
        lane.share.grant((long) (cap / 2) - lane.share.balance());
      }
      lane.allowedBytesPerSecond = allowance.bytesPerSecond / Math.max(1, heavyCount);
      lane.held = hold;
    }
    balanceBytes = 0;
    // First the lanes that need less than an equal part, then the others.
    for (int pass = 0; pass < 2; pass++) {
      for (int i = 0; i < activeCount; i++) {
        Lane lane = active[i];
        double need = cap - lane.share.balance();
        if (pass == 0) {
          spared[i] = !lane.held;
        }
        if (!spared[i] && (pass == 1 || need <= left / hungry)) {
          double granted = Math.min(need, left / hungry--);
          lane.share.grant((long) granted);
          left -= Math.max(0, granted);
          balanceBytes += lane.share.balance();
          spared[i] = true;
        }
      }
    }
  }

  long balanceBytes() {
    return balanceBytes;
  }

  /** Forgets all rates, which mean nothing across a disarmed spell. */
  void reset(Demand demand) {
    for (int slot = 0; slot < accounts.extent(); slot++) {
      Account account = accounts.at(slot);
      if (account != null) {
        account.heavy.reset();
        account.light.reset();
      }
    }
    exempt.reset();
    activeCount = 0;
    demand.lightBytesPerSecond = 0;
    demand.heavyBytesPerSecond = 0;
    demand.waiting = false;
    demand.alone = false;
  }
}
