package dev.allocpacer.frameworks;

/** Kotlin's coroutines, whose {@code Default} and {@code IO} dispatchers share their threads. */
final class Coroutines {
  private static final Member STATE = new Member("state");

  private Coroutines() {}

  /** Tells a thread that holds one of the few processor permits, as it does for {@code Default}. */
  static boolean isNonBlocking(Thread thread) {
    try {
      return thread.getClass().getName().endsWith("scheduling.CoroutineScheduler$Worker")
          && !String.valueOf(STATE.of(thread)).equals("BLOCKING");
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unknown) {
      return true;
    }
  }
}
