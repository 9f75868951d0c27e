package dev.allocpacer.rewrite;

import dev.allocpacer.hook.AllocPacerHook;
import java.util.concurrent.locks.LockSupport;

/**
 * Shows the JIT both sides of the hook's flag tests. C2 compiles a branch that was never taken as a
 * trap, and arming would then discard every method with a hook, just when the JVM is in trouble.
 */
final class FlagProfile {
  /** Together, enough calls for profiling to have begun with or without tiered compilation. */
  private static final int ROUNDS = 40;

  /** The armed side must look rare, so that C2 moves it out of the way. */
  private static final int DISARMED_CALLS_PER_ROUND = 200;

  /** Lets the compiler install the profiling code that the rounds so far have asked for. */
  private static final long PAUSE_NANOS = 500_000;

  private FlagProfile() {}

  /** The hook must have no runtime, or application threads would reach it while this arms. */
  static void record() {
    for (int round = 0; round < ROUNDS; round++) {
      for (int i = 0; i < DISARMED_CALLS_PER_ROUND; i++) {
        testEveryFlag();
      }
      AllocPacerHook.arm(true);
      testEveryFlag();
      AllocPacerHook.arm(false);
      LockSupport.parkNanos(PAUSE_NANOS);
    }
  }

  private static void testEveryFlag() {
    AllocPacerHook.object();
    AllocPacerHook.unsized();
    AllocPacerHook.bytes(0);
    AllocPacerHook.locking(FlagProfile.class);
  }
}
