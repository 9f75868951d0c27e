package dev.allocpacer.policy;

import dev.allocpacer.gc.CollectorRequest;
import org.jspecify.annotations.Nullable;

/** One tick's decision. One instance is reused. */
public final class Allowance {
  public static final int ANY_NUMBER = Integer.MAX_VALUE;

  /** Whether allocation sites should count. */
  public boolean armed;

  public Reason reason = Reason.NONE;

  /** The rate that heavy allocators share; infinite if they are not held. */
  public double bytesPerSecond;

  /** How much of that rate may be saved up. */
  public double burstBytes;

  /** How many heavy tasks may run at once. */
  public int turns;

  /** A heavy task starts only if it is expected to fit in this, so that it need not stop midway. */
  public double taskRoomBytes;

  /** Whether to ask for a collection of the whole heap now. */
  public boolean collect;

  public CollectorRequest request = CollectorRequest.NONE;

  /** The time until the room that matters is gone at the present rate; may be infinite. */
  public double runwaySeconds;

  /** How soon the next tick is needed. */
  public double tickSeconds;

  /** The least rate that heavy allocators get, however short memory is. */
  public double floorBytesPerSecond;

  /** Under the shenandoah policy: the set-up, if this tick restarts the taxed budget. */
  public @Nullable TaxSetup restart;

  /** Under the shenandoah policy: the progress to pay in. */
  public long progressUnits;

  public Allowance() {
    reset();
  }

  public void reset() {
    armed = false;

    reason = Reason.NONE;
    bytesPerSecond = Double.POSITIVE_INFINITY;
    burstBytes = Double.POSITIVE_INFINITY;
    turns = ANY_NUMBER;
    taskRoomBytes = Double.POSITIVE_INFINITY;
    collect = false;
    request = CollectorRequest.NONE;

    runwaySeconds = Double.POSITIVE_INFINITY;
    tickSeconds = Double.POSITIVE_INFINITY;
    floorBytesPerSecond = 0;
    restart = null;
    progressUnits = 0;
  }

  public boolean bounded() {
    return bytesPerSecond < Double.POSITIVE_INFINITY;
  }

  /** Arms the sites, and gives the reason unless there is a weightier one. */
  public void arm(Reason why) {
    armed = true;
    if (!reason.notable() && why.compareTo(reason) > 0) {
      reason = why;
    }
  }

  /** Holds heavy allocators to a rate, unless they are held to a lower one already. */
  void bound(Reason why, double rate, double burst, double floor) {
    armed = true;
    tickSeconds = 0;
    if (Math.max(rate, floor) < bytesPerSecond) {
      reason = why;
      bytesPerSecond = Math.max(rate, floor);
      burstBytes = burst;
      floorBytesPerSecond = floor;
    }
  }
}
