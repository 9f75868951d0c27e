package dev.allocpacer.budget;

/**
 * Owns the off-heap memory and its layout, in 64-bit words.
 *
 * <pre>
 *   0      lease: the controller's last heartbeat      written by the controller
 *   1      lease: when a thread first found it old     written by both
 *   8      taxed budget: balance and epoch             written by both
 *   16...  shares: bytes claimed, granted and counted   written by both
 * </pre>
 *
 * A {@link RateLimit} has a word of its own, because limits come and go with the options.
 */
public final class Budget {
  private static final int LEASE = 0;
  private static final int TAXED = 8;
  private static final int SHARES = 16;

  /** A cache line, since every refill of a pool writes its share. */
  private static final int WORDS_PER_SHARE = 8;

  private final Words words;
  private final Lease lease;
  private final TaxedBudget taxed;

  public Budget(int shares) {
    words = new Words(SHARES + shares * WORDS_PER_SHARE);
    lease = new Lease(words, LEASE, LEASE + 1);
    taxed = new TaxedBudget(words, TAXED);
  }

  public Lease lease() {
    return lease;
  }

  public TaxedBudget taxed() {
    return taxed;
  }

  public Share share(int index) {
    int first = SHARES + index * WORDS_PER_SHARE;
    return new Share(words, first);
  }
}
