package dev.allocpacer.pacing.queue;

import dev.allocpacer.pacing.account.Identity;
import dev.allocpacer.pacing.queue.Claim.Stage;
import dev.allocpacer.pacing.signal.Bulkhead;
import org.jspecify.annotations.Nullable;

/** Gives the slots of {@code max-concurrent} to the oldest heavy tasks. */
final class Bulkheads {
  private static final Bulkhead[] NONE = {};

  private Bulkheads() {}

  static void assign(@Nullable Claim first, long maxQueueNanos) {
    for (Claim claim = first; claim != null; claim = claim.next()) {
      for (Bulkhead bulkhead : of(claim)) {
        bulkhead.clear();
      }
    }
    for (Claim claim = first; claim != null; claim = claim.next()) {
      if (claim.hasSlot()) {
        take(claim);
      }
    }

    for (Claim claim = first; claim != null; claim = claim.next()) {
      if (!claim.hasSlot()) {
        boolean admitted = true;
        // A request that may be shed is refused at max-queue-time, and not let in.
        boolean neverOverdue = claim.stage() == Stage.REFUSABLE && maxQueueNanos >= 0;
        for (Bulkhead bulkhead : of(claim)) {
          admitted &= bulkhead.admits(neverOverdue ? Long.MAX_VALUE : maxQueueNanos);
        }
        claim.setSlot(admitted && of(claim).length > 0, !admitted);

        if (admitted) {
          take(claim);
        }
      }
    }
  }

  private static void take(Claim claim) {
    for (Bulkhead bulkhead : of(claim)) {
      bulkhead.take(claim.progress().idleNanos());
    }
  }

  /** A task at the entrance may yet prove light, so it takes no slot unless it may be shed. */
  private static Bulkhead[] of(Claim claim) {
    Identity identity = claim.runner().identity();
    return identity == null || identity.isExempt() || claim.stage() == Stage.ENTRANCE
        ? NONE
        : identity.bulkheads();
  }
}
