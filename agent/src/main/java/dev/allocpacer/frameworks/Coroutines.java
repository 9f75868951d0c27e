package dev.allocpacer.frameworks;

import dev.allocpacer.frameworks.Framework.Advised;
import dev.allocpacer.frameworks.Framework.Frame;
import java.util.List;

/** Kotlin's coroutines, whose {@code Default} and {@code IO} dispatchers share their threads. */
final class Coroutines {
  private static final String PACKAGE = "kotlinx/coroutines/";
  private static final String DISPATCH =
      "(Lkotlin/coroutines/CoroutineContext;Ljava/lang/Runnable;)";

  static final Framework FRAMEWORK =
      new Framework(
          List.of(
              // The first is behind Dispatchers.IO, and the second behind Dispatchers.Default.
              new Advised(
                  PACKAGE + "internal/LimitedDispatcher",
                  "dispatch",
                  DISPATCH,
                  Event.HAND_OVER_SECOND),
              new Advised(
                  PACKAGE + "scheduling/SchedulerCoroutineDispatcher",
                  "dispatch",
                  DISPATCH,
                  Event.HAND_OVER_SECOND),
              new Advised(
                  PACKAGE + "CancellableContinuationImpl", "getResult", "()", Event.SUSPEND),
              new Advised(PACKAGE + "DispatchedTask", "run", "()V", Event.HANDED),
              // A coroutine without a dispatcher goes on in the thread that resumes it.
              new Advised(PACKAGE + "DispatchedTaskKt", "resume", "(L", Event.HANDED)),
          List.of(),
          // One thread serves every delay.
          List.of(new Frame("kotlinx.coroutines.DefaultExecutor")));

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
