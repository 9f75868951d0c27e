package dev.allocpacer.rate;

/** The time since something last happened, which is infinite until it has. */
final class Timer {
  private boolean started;
  private long startNanos;

  void restart(long nowNanos) {
    started = true;
    startNanos = nowNanos;
  }

  void restartIf(boolean happened, long nowNanos) {
    if (happened) {
      restart(nowNanos);
    }
  }

  double seconds(long nowNanos) {
    return started ? (nowNanos - startNanos) / 1e9 : Double.POSITIVE_INFINITY;
  }
}
