package dev.allocpacer.policy;

import dev.allocpacer.gc.HeapReading;

/** Decides, tick by tick, how much may be allocated. */
public sealed interface Policy permits AdaptivePolicy, ShenandoahPolicy {
  /** Adds its decision to an allowance that has been reset. */
  void decide(HeapReading heap, Demand demand, Allowance allowance);
}
