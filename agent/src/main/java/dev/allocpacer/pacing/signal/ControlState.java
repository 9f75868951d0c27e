package dev.allocpacer.pacing.signal;

import dev.allocpacer.threads.Host;

/** What every refill reads. It changes seldom, so it stays in each processor's cache. */
public final class ControlState {
  private final Host host;

  /** Written by whoever changes the options. */
  private volatile Rules rules;

  /** Written by whoever stops the pacer, once. */
  private volatile boolean stopped;

  // Written by the controller.
  private volatile int epoch;
  private volatile boolean armed;
  private volatile boolean onlyWatches;
  private volatile boolean crammed;
  private volatile WaitCause shareCause = WaitCause.HEAP;

  public ControlState(Rules rules, Host host) {
    this.rules = rules;
    this.host = host;
  }

  public Rules rules() {
    return rules;
  }

  public void setRules(Rules next) {
    rules = next;
  }

  /** Counts the times that the sites were armed or disarmed. A thread's credit lasts for one. */
  public int epoch() {
    return epoch;
  }

  public boolean armed() {
    return armed;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the controller writes the epoch.
  public void arm(boolean on) {
    epoch = epoch + 1;
    armed = on;
    host.arm(on);
    // Checked afterwards, so that a stop at the same moment cannot leave the sites armed.
    if (stopped) {
      host.arm(false);
    }
  }

  /** Returns what a wait for a share of the allowed rate is reported as. */
  public WaitCause shareCause() {
    return shareCause;
  }

  public void setShareCause(WaitCause cause) {
    if (cause != shareCause) {
      shareCause = cause;
    }
  }

  /** Tells whether the sites count only to see whether anybody will have to wait. */
  public boolean onlyWatches() {
    return onlyWatches;
  }

  public void setOnlyWatches(boolean now) {
    if (now != onlyWatches) {
      onlyWatches = now;
    }
  }

  /** Tells whether live data has all but filled the heap. */
  public boolean crammed() {
    return crammed;
  }

  public void setCrammed(boolean now) {
    if (now != crammed) {
      crammed = now;
    }
  }

  public boolean stopped() {
    return stopped;
  }

  /** After this nobody waits again. */
  public void stop() {
    stopped = true;
    host.arm(false);
  }
}
