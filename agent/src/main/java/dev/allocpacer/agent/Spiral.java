package dev.allocpacer.agent;

/**
 * Tells when a JVM does little but collect. Pauses run up a debt that running time pays off five
 * times as fast, so a JVM that runs for a sixth of the time never has one.
 */
final class Spiral {
  private static final int PAYOFF_PER_RUNNING = 5;

  private long debtNanos;
  private boolean told;

  /**
   * Takes the next stretch of time, and returns whether the JVM is in a spiral at its end. The debt
   * stops at the limit, so that a JVM that recovers from a long spiral is soon out of it.
   */
  boolean add(long elapsedNanos, long pausedNanos, long limitNanos) {
    long runningNanos = Math.max(0, elapsedNanos - pausedNanos);
    debtNanos += pausedNanos - PAYOFF_PER_RUNNING * runningNanos;
    debtNanos = Math.max(0, Math.min(debtNanos, limitNanos));
    told &= debtNanos > 0;
    return debtNanos == limitNanos;
  }

  boolean hasDebt() {
    return debtNanos > 0;
  }

  /** Returns true once, and then not again until the debt has been paid off. */
  boolean isNews() {
    boolean news = !told;
    told = true;
    return news;
  }
}
