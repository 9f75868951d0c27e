package dev.allocpacer.pacing.signal;

import java.util.concurrent.atomic.AtomicLongArray;

/** A few words that many threads write, on a cache line that nothing else shares. */
public final class PaddedWords {
  private static final int WORDS_PER_LINE = 8;

  private final AtomicLongArray words;

  public PaddedWords(int count) {
    words = new AtomicLongArray(count + 2 * WORDS_PER_LINE);
  }

  public long get(int word) {
    return words.get(WORDS_PER_LINE + word);
  }

  public void set(int word, long value) {
    words.set(WORDS_PER_LINE + word, value);
  }

  /** Returns the sum. */
  public long add(int word, long amount) {
    return words.addAndGet(WORDS_PER_LINE + word, amount);
  }

  /** Returns the word, and leaves 0 in it. */
  public long take(int word) {
    return get(word) == 0 ? 0 : words.getAndSet(WORDS_PER_LINE + word, 0);
  }
}
