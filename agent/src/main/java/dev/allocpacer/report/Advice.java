package dev.allocpacer.report;

import dev.allocpacer.diagnosis.Symptoms;
import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.Waits;
import java.util.ArrayList;
import java.util.List;

/**
 * What to do about the agent's own working, where the evidence calls for it. Nothing is escaped.
 */
final class Advice {
  private final Snapshot snapshot;
  private final Symptoms symptoms;
  private final List<String> lines = new ArrayList<>();

  private Advice(Snapshot snapshot) {
    this.snapshot = snapshot;
    symptoms = new Symptoms(snapshot);
  }

  static List<String> of(Snapshot snapshot) {
    Advice advice = new Advice(snapshot);
    advice.onState();
    advice.onReach();
    advice.onDeferrals();
    advice.onLimit();
    return List.copyOf(advice.lines);
  }

  private void onState() {
    if (new Summary(snapshot).reasonFor("failed").isPresent()) {
      lines.add("The agent stopped pacing after a fault of its own. Restart or attach it again.");
    }
    if (snapshot.mode().equals("observe") && snapshot.pacing().wouldWaitMillis() > 0) {
      lines.add(
          "If those who would wait can afford to, switch pacing on with mode=pace. Name any that"
              + " cannot in protect.");
    }
  }

  private void onReach() {
    snapshot.allocators().stream()
        .filter(allocator -> allocator.outOfReach() && !isEventLoop(allocator))
        .findFirst()
        .ifPresent(
            allocator ->
                lines.add(
                    allocator.name()
                        + " allocates in code without hooks and cannot be paced. Start the JVM with"
                        + " -javaagent instead of attaching, and check include and exclude."));
  }

  private boolean isEventLoop(Allocator allocator) {
    return snapshot.pacing().deferrals().stream()
        .anyMatch(
            each ->
                each.reason().equals("event-loop") && each.allocator().equals(allocator.name()));
  }

  /** A wait that is put off mostly comes a little later, so a few of them are no news. */
  private void onDeferrals() {
    for (Waits.Deferral deferral : snapshot.pacing().deferrals()) {
      boolean frequent = deferral.count() > snapshot.pacing().waits();
      String times = " Its waits were put off " + Units.counted(deferral.count(), "time") + ".";
      if (deferral.reason().equals("event-loop") && (frequent || symptoms.collectorFellBehind())) {
        lines.add(
            deferral.allocator()
                + " does heavy work on event loops, which cannot wait."
                + times
                + " Move that work to a worker pool.");
      } else if (deferral.reason().equals("lock") && frequent && symptoms.collectorFellBehind()) {
        lines.add(
            deferral.allocator()
                + " allocates while it holds a lock."
                + times
                + " Move the allocation outside the lock.");
      }
    }
  }

  private void onLimit() {
    if (snapshot.pacing().millisFor("limit") > 0) {
      lines.add(
          "A limit accounts for "
              + Units.millis(snapshot.pacing().millisFor("limit"))
              + " of waiting. It applies even when the heap is healthy; raise it if that is not"
              + " what you meant.");
    }
  }
}
