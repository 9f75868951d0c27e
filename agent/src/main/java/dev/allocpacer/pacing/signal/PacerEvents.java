package dev.allocpacer.pacing.signal;

/** Takes timings from the control path. Neither method may allocate or block. */
public interface PacerEvents {
  /** Called by the controller after each tick. */
  void ticked(long nanos);

  /** Called by an application thread after each wait. */
  void waited(long nanos);
}
