package dev.allocpacer.budget;

/**
 * One claimant's part of the allowed rate, as two running totals. A claim takes a ticket that is
 * served when the grants reach it, so threads are served in order and debt is counted in bytes.
 */
public final class Share {
  private final Words words;
  private final int claimed;
  private final int granted;
  private final int counted;

  Share(Words words, int first) {
    this.words = words;
    claimed = first;
    granted = first + 1;
    counted = first + 2;
  }

  /** Notes allocated bytes, whether or not they had to be claimed. */
  public void count(long bytes) {
    words.add(counted, bytes);
  }

  /** Returns the bytes counted since the last call. Only the controller calls it. */
  public long takeCount() {
    long bytes = words.get(counted);
    if (bytes != 0) {
      words.add(counted, -bytes);
    }
    return bytes;
  }

  /** Returns the ticket. */
  public long claim(long bytes) {
    return words.add(claimed, bytes);
  }

  /** Returns the bytes still to be granted before a ticket is served; 0 or less once it is. */
  public long shortfall(long ticket) {
    return ticket - words.get(granted);
  }

  /** Pays in: a grant by the controller, or the refund of unused credit. */
  public void grant(long bytes) {
    words.add(granted, bytes);
  }

  /** Returns what may be claimed without waiting; negative when in debt. */
  public long balance() {
    return words.get(granted) - words.get(claimed);
  }
}
