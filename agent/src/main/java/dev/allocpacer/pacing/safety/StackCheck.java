package dev.allocpacer.pacing.safety;

/** Looks at the calling thread's stack before it waits. The simulator's threads have none. */
public interface StackCheck {
  /** What a stack says about waiting here. */
  enum Finding {
    CLEAR,
    /** A monitor is held, by any frame. */
    MONITOR,
    /** Others may depend on this thread in a way that nothing would reveal. */
    UNSAFE,
    /** The thread serves many connections. */
    EVENT_LOOP;

    public boolean isUnsafe() {
      return this == UNSAFE || this == EVENT_LOOP;
    }
  }

  /** Takes whether the thread is between two tasks, in a method that was chosen for that. */
  Finding look(boolean atBoundary);
}
