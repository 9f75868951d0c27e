package dev.allocpacer.rate;

import dev.allocpacer.gc.steering.CollectorRequest;

/** One tick's decision. The policy fills it in, and the rest of the tick only reads it. */
public final class Allowance {
  /** Whether allocation sites should count. */
  public boolean armed;

  public Reason reason = Reason.NONE;

  /** The rate that greedy lanes share; infinite if they are not held. */
  public double bytesPerSecond;

  /** How much of that rate may be saved up. */
  public double burstBytes;

  /** The least rate that they get, however short memory is. */
  public double floorBytesPerSecond;

  /** Whether heavy tasks should run one at a time, so that the collector has less to trace. */
  public boolean oneAtATime;

  /** Whether to ask for a collection of the whole heap now. */
  public boolean collect;

  /** Whether to bring the next young collection forward, to learn what tasks hold. */
  public boolean hurry;

  /** Whether to measure how long light work is held up. */
  public boolean measuring;

  public CollectorRequest request = CollectorRequest.NONE;

  /** What may be allocated before the collector fails. */
  public double roomBytes;

  /** The time until that is gone at the present rate; may be infinite. */
  public double runwaySeconds;

  /** Whether the controller should tick as often as it can, as a budget that is being fed needs. */
  public boolean shortTicks;

  public Allowance() {
    reset();
  }

  public void reset() {
    armed = false;
    reason = Reason.NONE;
    bytesPerSecond = Double.POSITIVE_INFINITY;
    burstBytes = Double.POSITIVE_INFINITY;
    floorBytesPerSecond = 0;
    oneAtATime = false;
    collect = false;
    hurry = false;
    measuring = false;
    request = CollectorRequest.NONE;
    roomBytes = Double.POSITIVE_INFINITY;
    runwaySeconds = Double.POSITIVE_INFINITY;
    shortTicks = false;
  }

  public boolean bounded() {
    return bytesPerSecond < Double.POSITIVE_INFINITY;
  }

  /** Arms the sites, and gives the reason unless there is a more notable one. */
  public void arm(Reason why) {
    armed = true;
    if (why.state().compareTo(reason.state()) > 0) {
      reason = why;
    }
  }

  void setRoom(double bytes, double usedPerSecond) {
    roomBytes = bytes;
    runwaySeconds = Room.runway(bytes, usedPerSecond);
  }

  /** Holds greedy lanes to a rate, unless they are held to a lower one already. */
  void bound(Reason why, double rate, double burst, double floor) {
    armed = true;
    shortTicks = true;
    if (Math.max(rate, floor) < bytesPerSecond) {
      reason = why;
      bytesPerSecond = Math.max(rate, floor);
      burstBytes = burst;
      floorBytesPerSecond = floor;
    }
  }
}
