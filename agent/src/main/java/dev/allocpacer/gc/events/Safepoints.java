package dev.allocpacer.gc.events;

import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The latest safepoints, whose spans are the gross times of the pauses inside them. */
final class Safepoints {
  /** A concurrent cycle tells of its pauses only when it ends, many safepoints later. */
  private static final int KEPT = 2048;

  private final TreeMap<Long, Safepoint> byId = new TreeMap<>();
  private final TreeMap<Long, Safepoint> byStart = new TreeMap<>();

  void began(long id, long startNanos) {
    Safepoint safepoint = withId(id);
    safepoint.startNanos = startNanos;
    byStart.put(startNanos, safepoint);
    if (byStart.size() > KEPT) {
      byStart.pollFirstEntry();
    }
  }

  void ended(long id, long endNanos) {
    withId(id).endNanos = endNanos;
  }

  private Safepoint withId(long id) {
    Safepoint safepoint = byId.computeIfAbsent(id, unused -> new Safepoint());
    if (byId.size() > KEPT) {
      byId.pollFirstEntry();
    }
    return safepoint;
  }

  /** Finds the safepoint around a pause and enters the pause in it. Call it once for each. */
  @Nullable Safepoint claim(Span pause) {
    Map.Entry<Long, Safepoint> before = byStart.floorEntry(pause.startNanos());
    if (before == null || before.getValue().endNanos < pause.startNanos()) {
      return null;
    }
    Safepoint safepoint = before.getValue();
    safepoint.pauses++;
    safepoint.netNanos += pause.nanos();
    return safepoint;
  }

  /** One safepoint. It holds two pauses when a young collection fails and a full one follows. */
  static final class Safepoint {
    private long startNanos;
    private long endNanos = Long.MIN_VALUE;
    private long netNanos;
    private int pauses;

    /** Returns the pause's own time plus an equal share of the time spent outside all pauses. */
    long grossNanos(Span pause) {
      return pause.nanos() + Math.max(0, endNanos - startNanos - netNanos) / pauses;
    }
  }
}
