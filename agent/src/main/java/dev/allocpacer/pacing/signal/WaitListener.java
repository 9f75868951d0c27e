package dev.allocpacer.pacing.signal;

import org.jspecify.annotations.Nullable;

/** Is told of each wait, on the thread that waits. What it allocates is not paced. */
public interface WaitListener {
  /** Returns a token for {@link #ended}, or null to hear no more of this wait. */
  @Nullable Object began();

  void ended(Object token, String allocator, String cause);
}
