package dev.allocpacer.pacing.control;

import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.rate.Allowance;
import dev.allocpacer.rate.Demand;
import dev.allocpacer.rate.Reason;
import dev.allocpacer.rate.State;
import dev.allocpacer.snapshot.LightDelay;

/** Measures how long light work is held up while the heap is under pressure. */
final class DelayMeter {
  /** After trouble the heap counts as under pressure for this long, whatever the policy says. */
  private static final long AFTER_TROUBLE_NANOS = 3_000_000_000L;

  private final Canary canary;

  private final DelayTimes paced = new DelayTimes();
  private final DelayTimes unpaced = new DelayTimes();
  private long pauseMillis;
  private long troubles;
  private long troubleNanos;

  // Word of a full collection comes after it, so the longest recent pause is kept until then.
  private long earlierPauseNanos;
  private long earlierPauseAtNanos;

  private boolean inForce;
  private long inForceSinceNanos;

  DelayMeter(Canary canary, long nowNanos) {
    this.canary = canary;

    troubleNanos = nowNanos - AFTER_TROUBLE_NANOS;
  }

  /** Takes the time since the last call, and tells the policy of any delay in it. */
  void measure(HeapReading heap, long nanos, Demand demand) {
    long pauseNanos = Math.min(nanos, (heap.pauseMillis - pauseMillis) * 1_000_000);
    pauseMillis = heap.pauseMillis;
    troubleNanos = demand.troubles == troubles ? troubleNanos : heap.nowNanos;
    troubles = demand.troubles;
    demand.heldUpNanos = canary.lateNanos(heap.nowNanos);
    demand.delayNanos = canary.takeDelayNanos();
    demand.delayWasPaced = inForce && heap.nowNanos - demand.delayNanos >= inForceSinceNanos;
    boolean stale = heap.nowNanos - earlierPauseAtNanos > AFTER_TROUBLE_NANOS;
    if (canary.isMeasuring()) {
      (inForce ? paced : unpaced).addTime(nanos);
      (demand.delayWasPaced ? paced : unpaced).addDelay(demand.delayNanos);
    } else if (troubleNanos == heap.nowNanos) {
      demand.delayNanos = Math.max(pauseNanos, stale ? 0 : earlierPauseNanos);
      unpaced.addTime(demand.delayNanos);
      unpaced.addDelay(demand.delayNanos);
      earlierPauseNanos = 0;
    } else if (stale || pauseNanos > earlierPauseNanos) {
      earlierPauseNanos = pauseNanos;
      earlierPauseAtNanos = heap.nowNanos;
    }
  }

  /** Takes the decision that followed. */
  void decided(HeapReading heap, Demand demand, Allowance allowance) {
    boolean pacing = allowance.reason.state() == State.PACING;
    inForceSinceNanos = inForce ? inForceSinceNanos : heap.nowNanos;
    inForce = pacing && demand.enforced;
    boolean roomy = !demand.isCrammed(heap);
    boolean troubled = heap.nowNanos - troubleNanos < AFTER_TROUBLE_NANOS;
    // At rest, delays are measured only while the queue or a limit has the sites count anyway.
    boolean rests = allowance.reason.state() == State.STOOD_DOWN && !allowance.armed;
    canary.set(
        !rests && (pacing || allowance.measuring || troubled),
        roomy && allowance.reason != Reason.LEAK,
        roomy && allowance.hurry,
        heap.nowNanos);
  }

  LightDelay view() {
    return new LightDelay(paced.view(), unpaced.view());
  }
}
