package dev.allocpacer.budget;

/**
 * The one signed budget of the shenandoah policy. Balance and epoch share a word, so that a refund
 * can never land in a later epoch than the one that it checked.
 */
public final class TaxedBudget {
  /** What {@link #claim} returns when the budget is short. */
  public static final int REFUSED = -1;

  private static final int EPOCH_BITS = 16;
  private static final long EPOCH_MASK = (1L << EPOCH_BITS) - 1;
  private static final long MAX_UNITS = (1L << (Long.SIZE - EPOCH_BITS - 1)) - 1;

  private final Words words;
  private final int word;
  private volatile double tax = 1;

  TaxedBudget(Words words, int word) {
    this.words = words;
    this.word = word;
  }

  /** Begins a new epoch. Only the controller calls it. */
  public void restart(long units, double newTax) {
    tax = newTax;
    words.set(word, pack(units, words.get(word) + 1));
  }

  /** Pays in the collector's progress. */
  public void payIn(long units) {
    long before;
    do {
      before = words.get(word);
    } while (!words.compareAndSet(word, before, pack(unitsOf(before) + bound(units), before)));
  }

  /** Returns the epoch in which the bytes were claimed, or {@link #REFUSED}. */
  public int claim(long bytes, boolean force) {
    while (true) {
      long before = words.get(word);
      long left = unitsOf(before) - cost(bytes);
      if (left < 0 && !force) {
        return REFUSED;
      }
      if (words.compareAndSet(word, before, pack(left, before))) {
        return (int) (before & EPOCH_MASK);
      }
    }
  }

  /** Returns a claim's cost, unless its epoch is over. */
  public void refund(long bytes, int epoch) {
    long before;
    do {
      before = words.get(word);
    } while ((before & EPOCH_MASK) == epoch
        && !words.compareAndSet(word, before, pack(unitsOf(before) + cost(bytes), before)));
  }

  public long balance() {
    return unitsOf(words.get(word));
  }

  private long cost(long bytes) {
    return Math.max(1, bound((long) (bytes * tax)));
  }

  private static long unitsOf(long packed) {
    return packed >> EPOCH_BITS;
  }

  private static long pack(long units, long epoch) {
    return bound(units) << EPOCH_BITS | (epoch & EPOCH_MASK);
  }

  private static long bound(long units) {
    return Math.max(-MAX_UNITS, Math.min(MAX_UNITS, units));
  }
}
