package dev.allocpacer.rate;

import dev.allocpacer.gc.HeapReading;

/** Decides, tick by tick, how much may be allocated. */
public interface Policy {

  /** Adds its decision to an allowance that has been reset. */
  void decide(HeapReading heap, Demand demand, Allowance allowance);

  /** Returns what a byte costs in the policy's budget. */
  default double tax() {
    return 1;
  }

  /** Returns what may be claimed without a wait, given what the fair shares hold. */
  default long balance(long sharedBytes) {
    return sharedBytes;
  }
}
