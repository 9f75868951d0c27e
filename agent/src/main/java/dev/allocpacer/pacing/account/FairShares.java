package dev.allocpacer.pacing.account;

import dev.allocpacer.budget.Share;
import dev.allocpacer.rate.Allowance;
import dev.allocpacer.rate.Demand;

/**
 * Shares the allowed rate max-min fairly. Lanes that ask for less than the fair level never wait.
 * The others are greedy: they split each tick's grant equally, and what one cannot use goes to the
 * rest. Only the controller calls it.
 */
public final class FairShares {
  /** A lane this near the fair level counts as greedy, so that equals are treated alike. */
  private static final double NEAR_LEVEL = 0.75;

  /**
   * A small lane is spared while the large lane beside it has this share of their bytes, and while
   * there are heavy tasks to hold instead.
   */
  private static final double LARGE_LANE_SHARE = 0.25;

  /** A light thread that catches up after a pause looks greedy for about this share of the heap. */
  private static final double EXCUSED_HEAPS = 0.025;

  /** And for this much more for each second that it was held up, which is a light thread's most. */
  private static final double EXCUSED_HEAPS_PER_SECOND = 0.04;

  /** While the collector frees nothing, the rates say little about what it can sustain. */
  private static final double MIN_HEAPS_PER_SECOND = 0.2;

  private final Lane exempt;
  private final Accounts accounts;
  private final long maxHeapBytes;
  private final Lane[] active = new Lane[Accounts.SHARES];
  private final boolean[] spared = new boolean[Accounts.SHARES];
  private final boolean[] greedy = new boolean[Accounts.SHARES];
  private final boolean[] served = new boolean[Accounts.SHARES];
  private int activeCount;
  private int greedyCount;
  private boolean lightWork;
  private double missedSeconds;

  public FairShares(Accounts accounts, Share unused, long maxHeapBytes) {
    this.accounts = accounts;
    this.maxHeapBytes = maxHeapBytes;
    exempt = new Lane(unused);
  }

  /** Returns the lane of the threads that never wait, whatever their rate. */
  public Lane exemptLane() {
    return exempt;
  }

  /** Works out who is greedy, and returns the bytes counted since the last tick. */
  public long measure(double seconds, Demand demand) {
    missedSeconds =
        Math.max(
            Math.max(demand.heldUpNanos, demand.delayNanos) / 1e9,
            missedSeconds * Lane.LONG_SECONDS / (Lane.LONG_SECONDS + seconds));
    double excused = (EXCUSED_HEAPS + EXCUSED_HEAPS_PER_SECOND * missedSeconds) * maxHeapBytes;
    long counted = exempt.measure(seconds, excused);
    activeCount = 0;
    lightWork = exempt.bytesPerSecond() > Lane.MIN_BYTES_PER_SECOND;
    for (int slot = 0; slot < accounts.extent(); slot++) {
      Account account = accounts.at(slot);
      if (account != null) {
        Lane large = account.largeLane();
        Lane small = account.smallLane();
        counted += large.measure(seconds, excused) + small.measure(seconds, excused);
        double both = large.bytesPerSecond() + small.bytesPerSecond();
        lightWork |= account.tasks().takeWhetherSmallTaskEnded();
        enlist(large, false);
        enlist(
            small,
            demand.heavyTasks || large.bytesPerSecond() >= Math.max(1, LARGE_LANE_SHARE * both));
      }
    }
    double level = NEAR_LEVEL * fairLevel();
    demand.lightBytesPerSecond = exempt.lastingBytesPerSecond();
    demand.heavyBytesPerSecond = 0;
    greedyCount = 0;
    for (int i = 0; i < activeCount; i++) {
      // A large lane answers for the small lane that is spared on its account, which is next.
      double wanted = active[i].demandBytesPerSecond();
      if (i + 1 < activeCount && spared[i + 1]) {
        wanted += active[i + 1].demandBytesPerSecond();
      }
      greedy[i] = !spared[i] && wanted >= level;
      if (greedy[i]) {
        greedyCount++;
        demand.heavyBytesPerSecond += active[i].demandBytesPerSecond();
      } else {
        demand.lightBytesPerSecond += active[i].lastingBytesPerSecond();
      }
    }
    for (int i = 0; i < activeCount && greedyCount > 0; i++) {
      lightWork |=
          !greedy[i]
              && !spared[i]
              && active[i].demandBytesPerSecond() < level / 2
              && active[i].isSteady();
    }
    return counted;
  }

  /**
   * Tells whether the last measurement found a small task, or a modest lane beside a greedy one.
   */
  public boolean sawLightWork() {
    return lightWork;
  }

  /** Tells whether a greedy lane allocated or waited in the last tick. */
  public boolean greedyRan() {
    return ran(true);
  }

  /** Tells whether any other lane did. */
  public boolean othersRan() {
    return exempt.ran() || ran(false);
  }

  private boolean ran(boolean greedyLane) {
    for (int i = 0; i < activeCount; i++) {
      if (greedy[i] == greedyLane && active[i].ran()) {
        return true;
      }
    }
    return false;
  }

  private void enlist(Lane lane, boolean spare) {
    if (lane.isActive()) {
      spared[activeCount] = spare;
      active[activeCount++] = lane;
    }
  }

  /** Returns the rate at which the lanes that want more would use up what is being allocated. */
  private double fairLevel() {
    double slack = MIN_HEAPS_PER_SECOND * maxHeapBytes;
    double top = 0;
    for (int i = 0; i < activeCount; i++) {
      slack -= active[i].bytesPerSecond();
      top = Math.max(top, active[i].demandBytesPerSecond());
    }
    double level = 0;
    for (int before = -1; ; ) {
      double capacity = Math.max(0, slack);
      int above = 0;
      for (int i = 0; i < activeCount; i++) {
        if (active[i].demandBytesPerSecond() >= level) {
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

  /**
   * Pays one tick's allowance in to the greedy lanes, or lets all go if there is no bound. Returns
   * what they may now claim without waiting.
   */
  public long grant(Allowance allowance, double seconds) {
    double cap = allowance.burstBytes / Math.max(1, greedyCount);
    for (int i = 0; i < activeCount; i++) {
      Lane lane = active[i];
      served[i] = !greedy[i] || !allowance.bounded();
      if (served[i]) {
        lane.letGo();
        continue;
      }
      if (!lane.isHeld()) {
        // Debt from an earlier spell is forgiven.
        lane.share().grant((long) (cap / 2) - lane.share().balance());
      }
      lane.hold(allowance.bytesPerSecond / greedyCount);
    }
    double left = allowance.bytesPerSecond * seconds;
    int hungry = greedyCount;
    long balanceBytes = 0;
    // First the lanes that need less than an equal part, then the others.
    for (int pass = 0; pass < 2; pass++) {
      for (int i = 0; i < activeCount; i++) {
        Share share = active[i].share();
        double need = cap - share.balance();
        if (!served[i] && (pass == 1 || need <= left / hungry)) {
          double granted = Math.min(need, left / hungry--);
          share.grant((long) granted);
          left -= Math.max(0, granted);
          balanceBytes += share.balance();
          served[i] = true;
        }
      }
    }
    return balanceBytes;
  }

  /** Forgets all rates, which mean nothing across a disarmed spell. */
  public void reset(Demand demand) {
    for (int slot = 0; slot < accounts.extent(); slot++) {
      Account account = accounts.at(slot);
      if (account != null) {
        account.largeLane().reset();
        account.smallLane().reset();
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
