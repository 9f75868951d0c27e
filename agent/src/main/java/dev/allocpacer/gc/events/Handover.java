package dev.allocpacer.gc.events;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;

/**
 * Tallies the pauses left to Flight Recorder against those that it delivered. It can lose the last
 * ones: some collectors tell of pauses only at a cycle's end, and its files are deleted at exit.
 */
final class Handover {
  /** More of one pause than the longest stretch that can be lost, about two seconds, holds. */
  private static final int KEPT = 256;

  private final Map<String, Tally> tallies = new HashMap<>();

  /** Both this and {@link #delivered} take the name that the beans would give the pause. */
  synchronized void left(String pause, long nanos) {
    Tally tally = tallies.computeIfAbsent(pause, unused -> new Tally());
    tally.owed++;
    tally.latestNanos.addLast(nanos);
    if (tally.latestNanos.size() > KEPT) {
      tally.latestNanos.removeFirst();
    }
  }

  synchronized void delivered(String pause) {
    tallies.computeIfAbsent(pause, unused -> new Tally()).owed--;
  }

  /** Records the beans' times for the pauses that never came. */
  synchronized void settle(PhaseTable table) {
    tallies.forEach(
        (pause, tally) -> {
          for (; tally.owed > 0 && !tally.latestNanos.isEmpty(); tally.owed--) {
            table.record(pause, tally.latestNanos.removeLast());
          }
        });
  }

  private static final class Tally {
    final Deque<Long> latestNanos = new ArrayDeque<>();
    long owed;
  }
}
