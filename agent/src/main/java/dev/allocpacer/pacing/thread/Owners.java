package dev.allocpacer.pacing.thread;

import dev.allocpacer.pacing.queue.Claim;
import dev.allocpacer.pacing.queue.Kinds;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Remembers which request an object belongs to, from the moment that it is handed over until its
 * work begins. The table has a fixed size and knows an object by its identity hash alone, so it
 * keeps nothing of the application's alive. Work that it has forgotten is a task of its own.
 */
public final class Owners {
  /**
   * One hand-over.
   *
   * @param pool the identity hash of the pool that got the work, or {@link #NO_POOL}
   */
  public record Entry(int hash, SharedTask owner, int pool, long sinceNanos) {}

  /** Stands for the pool of work that no pool has been given: a new thread, or suspended work. */
  public static final int NO_POOL = 0;

  private static final int SLOTS = 4096;

  /** An entry may be in any of this many slots. */
  private static final int WAYS = 8;

  /** Work that has not begun after this long lacks a thread, and not just a processor. */
  private static final long PATIENCE_NANOS = 20_000_000;

  /** How long one look at the whole table serves all the threads that wait. */
  private static final long LOOK_NANOS = 5_000_000;

  /** A shorter line costs less to let through than a change of the queue's head would. */
  private static final int LONG_LINE = 4;

  private static final int POOL_SLOTS = 1024;

  private final AtomicReferenceArray<@Nullable Entry> entries =
      new AtomicReferenceArray<>(SLOTS + WAYS);

  /** The pools that the latest look found wanted, by hash. Pools that collide are all released. */
  private final boolean[] wanted = new boolean[POOL_SLOTS];

  /** By the same hash: how much work stands in each pool, and whether pieces are held there. */
  private final int[] standing = new int[POOL_SLOTS];

  private final boolean[] holding = new boolean[POOL_SLOTS];

  private long lookedNanos;

  public Owners(long nowNanos) {
    lookedNanos = nowNanos - LOOK_NANOS;
  }

  /** If all its slots are in use, the oldest entry goes. That work may well have been cancelled. */
  public void put(Object work, SharedTask owner, int pool, long nowNanos) {
    Entry fresh = new Entry(System.identityHashCode(work), owner, pool, nowNanos);
    int home = homeOf(fresh.hash);
    int oldest = home;
    long oldestNanos = nowNanos;
    for (int slot = home; slot < home + WAYS; slot++) {
      Entry entry = entries.get(slot);
      if (entry == null || !entry.owner.isOpen()) {
        if (entries.compareAndSet(slot, entry, fresh)) {
          return;
        }
      } else if (entry.sinceNanos - oldestNanos < 0) {
        oldest = slot;
        oldestNanos = entry.sinceNanos;
      }
    }
    entries.set(oldest, fresh);
  }

  /** Returns an object's entry, or null if no open request has one. */
  public @Nullable Entry find(Object work) {
    return search(work, false);
  }

  /** Does the same, and forgets the entry. */
  public @Nullable Entry take(Object work) {
    return search(work, true);
  }

  private @Nullable Entry search(Object work, boolean forgets) {
    int hash = System.identityHashCode(work);
    for (int slot = homeOf(hash); slot < homeOf(hash) + WAYS; slot++) {
      Entry entry = entries.get(slot);
      if (entry != null
          && entry.hash == hash
          && (!forgets || entries.compareAndSet(slot, entry, null))
          && entry.owner.isOpen()) {
        return entry;
      }
    }
    return null;
  }

  /**
   * Tells whether a pool has work that cannot begin, of a request that is light or urgent. No piece
   * may then wait in that pool, or it would hold up the very request that it waits for.
   */
  public synchronized boolean isWanted(int pool, Kinds kinds, long nowNanos) {
    holding[slotOf(pool)] = true;
    if (nowNanos - lookedNanos >= LOOK_NANOS) {
      lookedNanos = nowNanos;
      look(kinds, nowNanos);
    }
    return wanted[slotOf(pool)];
  }

  private void look(Kinds kinds, long nowNanos) {
    Arrays.fill(wanted, false);
    Arrays.fill(standing, 0);
    for (int slot = 0; slot < entries.length(); slot++) {
      Entry entry = standingAt(slot, nowNanos);
      if (entry != null) {
        standing[slotOf(entry.pool)]++;
        wanted[slotOf(entry.pool)] |= isUrgent(entry.owner, kinds);
      }
    }
    for (int slot = 0; slot < entries.length(); slot++) {
      Entry entry = standingAt(slot, nowNanos);
      if (entry != null
          && holding[slotOf(entry.pool)]
          && standing[slotOf(entry.pool)] >= LONG_LINE) {
        entry.owner.noteLackOfThreads();
      }
    }
    Arrays.fill(holding, false);
  }

  private @Nullable Entry standingAt(int slot, long nowNanos) {
    Entry entry = entries.get(slot);
    return entry != null && nowNanos - entry.sinceNanos > PATIENCE_NANOS && entry.owner.isOpen()
        ? entry
        : null;
  }

  private static int slotOf(int pool) {
    return pool & (POOL_SLOTS - 1);
  }

  /** A request of a heavy kind that has yet to allocate would only be held in its turn. */
  private static boolean isUrgent(SharedTask owner, Kinds kinds) {
    Claim claim = owner.whole().claim();
    return claim != null
        ? claim.isUrgent() && !claim.mustWait()
        : !kinds.isHeavy(owner.whole().kind());
  }

  private static int homeOf(int hash) {
    return hash & (SLOTS - 1);
  }
}
