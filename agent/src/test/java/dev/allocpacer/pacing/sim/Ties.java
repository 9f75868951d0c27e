package dev.allocpacer.pacing.sim;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/** Ways in which tasks wait for each other. Each tells whether a task may take its next step. */
final class Ties {
  private Ties() {}

  /** Each waits with its result until all have theirs. */
  static Predicate<Pool.Run> barrier(int parties) {
    Set<Pool.Run> arrived = new HashSet<>();
    return run -> {
      if (run.progress() >= 1) {
        arrived.add(run);
      }
      return run.progress() < 1 || arrived.size() >= parties;
    };
  }

  /** None gets far ahead of the others, as when bounded queues join them. */
  static Predicate<Pool.Run> lockstep(int parties) {
    Set<Pool.Run> runs = new HashSet<>();
    return run -> {
      runs.add(run);
      double slowest = runs.size() < parties ? 0 : 1;
      for (Pool.Run each : runs) {
        slowest = Math.min(slowest, each.progress());
      }
      return run.progress() <= slowest + 0.02;
    };
  }

  /** Beyond this share of its bytes, each needs one of a few connections until it is done. */
  static Predicate<Pool.Run> connections(int count, double fromProgress) {
    Set<Pool.Run> holders = new HashSet<>();
    return run -> {
      holders.removeIf(holder -> holder.progress() >= 1);
      boolean needs = run.progress() >= fromProgress && run.progress() < 1;
      return !needs || holders.contains(run) || (holders.size() < count && holders.add(run));
    };
  }

  /** With its result in hand, each gives pieces to a pool and waits until they are done. */
  static Predicate<Pool.Run> handsOver(Pool pool, Work piece, int pieces) {
    List<Pool.Run> runs = new ArrayList<>();
    List<Pool.Client> handed = new ArrayList<>();
    return run -> {
      if (run.progress() >= 1 && !runs.contains(run)) {
        runs.add(run);
        handed.add(pool.once(piece, pieces));
      }
      Pool.Client own = run.progress() < 1 ? null : handed.get(runs.indexOf(run));
      return own == null || own.done() + own.failed == pieces;
    };
  }
}
