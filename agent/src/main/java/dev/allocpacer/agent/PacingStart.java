package dev.allocpacer.agent;

import dev.allocpacer.hook.AllocPacerBridge;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The moment, soon after the agent's load, when the pacer has started or failed to. Until then it
 * can stand in for the pacer's scopes, so that one opened on {@code main}'s first line counts.
 */
final class PacingStart implements Function<@Nullable String, @Nullable Object> {
  /** The start takes a fifth of a second on an idle machine, and seconds on a busy one. */
  private static final long PATIENCE_MILLIS = 10_000;

  private final CountDownLatch over = new CountDownLatch(1);

  /** The pacer's start replaces the stand-in. */
  void holdScopes() {
    AllocPacerBridge.SCOPES_V1.set(this);
  }

  void end() {
    AllocPacerBridge.SCOPES_V1.compareAndSet(this, null);
    over.countDown();
  }

  void awaitEnd() throws InterruptedException {
    over.await();
  }

  /** If the wait runs out, nobody waits again. */
  void await() {
    try {
      if (!over.await(PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
        end();
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public @Nullable Object apply(@Nullable String name) {
    await();
    Function<@Nullable String, @Nullable Object> opener = AllocPacerBridge.SCOPES_V1.get();
    return opener == null || opener instanceof PacingStart ? null : opener.apply(name);
  }
}
