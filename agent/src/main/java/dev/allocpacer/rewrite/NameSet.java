package dev.allocpacer.rewrite;

/**
 * Remembers class names in fixed memory, however many classes come and go. It never forgets a name,
 * and wrongly claims about one in a hundred once it holds ten thousand.
 */
final class NameSet {
  private static final int BITS = 1 << 20;

  private final int[] words = new int[BITS / Integer.SIZE];

  /** Returns whether the name is new. */
  synchronized boolean add(String name) {
    boolean absent = !mayContain(name);
    words[bitOf(name) / Integer.SIZE] |= 1 << bitOf(name);
    return absent;
  }

  synchronized boolean mayContain(String name) {
    return (words[bitOf(name) / Integer.SIZE] & 1 << bitOf(name)) != 0;
  }

  private static int bitOf(String name) {
    return name.hashCode() & (BITS - 1);
  }
}
