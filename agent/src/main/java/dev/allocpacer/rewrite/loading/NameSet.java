package dev.allocpacer.rewrite.loading;

/**
 * Remembers names in fixed memory, however many classes come and go. It never forgets a name, and
 * wrongly claims about one in seventeen thousand once it holds two thousand.
 */
public final class NameSet {
  private static final int INDEX_BITS = 19;

  /** Odd, with no pattern in its bits: the high bits of a product depend on all of the hash. */
  private static final int SCRAMBLE = 0x9e3779b9;

  private final int[] words = new int[(1 << INDEX_BITS) / Integer.SIZE];

  /** Returns whether the name is new. */
  public synchronized boolean add(String name) {
    boolean absent = !mayContain(name);
    set(firstBit(name));
    set(secondBit(name));
    return absent;
  }

  public synchronized boolean mayContain(String name) {
    return isSet(firstBit(name)) && isSet(secondBit(name));
  }

  private void set(int bit) {
    words[bit / Integer.SIZE] |= 1 << bit;
  }

  private boolean isSet(int bit) {
    return (words[bit / Integer.SIZE] & 1 << bit) != 0;
  }

  private static int firstBit(String name) {
    return name.hashCode() & ((1 << INDEX_BITS) - 1);
  }

  private static int secondBit(String name) {
    return (name.hashCode() * SCRAMBLE) >>> (Integer.SIZE - INDEX_BITS);
  }
}
