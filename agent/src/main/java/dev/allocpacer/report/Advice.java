package dev.allocpacer.report;

import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.TimelinePoint;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What to do next, the most pressing first. Each line quotes its evidence. Nothing is escaped. */
final class Advice {
  /** A heap that stays above this share leaves a collector little room to work in. */
  private static final double CROWDED = 0.7;

  /** Waiting in this share of the time is a steady load, which pacing only rations. */
  private static final double SUSTAINED = 0.5;

  /** With one allocator above this share of the waiting, its code is the place to look. */
  private static final double DOMINANT = 0.5;

  /** Fewer intervals say nothing about a trend. */
  private static final int ENOUGH_POINTS = 8;

  private static final String LARGER_HEAP =
      " If the heavy work must go faster, a larger heap (-Xmx) is a better cure than pacing.";

  private final Snapshot snapshot;
  private final Summary summary;
  private final List<String> lines = new ArrayList<>();

  private Advice(Snapshot snapshot) {
    this.snapshot = snapshot;
    summary = new Summary(snapshot);
  }

  static List<String> of(Snapshot snapshot) {
    Advice advice = new Advice(snapshot);
    advice.onState();
    advice.onHeapSize();
    advice.onMainWaiter();
    advice.onReach();
    advice.onOtherCauses();
    return List.copyOf(advice.lines);
  }

  private void onState() {
    if (summary.reasonFor("failed").isPresent()) {
      lines.add("The agent stopped pacing after a fault of its own. Restart or attach it again.");
    }
    if (summary.reasonFor("stood-down").isPresent()) {
      lines.add(
          "Pacing stood down because waiting did not help. Look for a leak in a heap dump; if the"
              + " live data is all needed, a larger heap (-Xmx) is the cure.");
    }
    if (snapshot.mode().equals("observe") && snapshot.pacing().wouldWaitMillis() > 0) {
      lines.add(
          "If those who would wait can afford to, switch pacing on with mode=pace. Name any that"
              + " cannot in protect.");
    }
  }

  private void onHeapSize() {
    boolean heapWaits = millisFor("heap") + millisFor("turn") + millisFor("gc-overhead") > 0;
    long troubles = summary.troubleCounts().stream().mapToLong(Summary.Count::count).sum();
    if ((!heapWaits && troubles == 0) || summary.reasonFor("stood-down").isPresent()) {
      return;
    }
    double floor = lowestLateUse();
    double waitingShare = shareOfTimeWithWaits();
    if (floor >= CROWDED) {
      lines.add(
          "In the later half of the run the heap's peak use never fell below "
              + Units.percent(floor)
              + ", so the collector has little room."
              + LARGER_HEAP);
    } else if (heapWaits && waitingShare >= SUSTAINED) {
      lines.add(
          "Allocation outran the collector during "
              + Units.percent(waitingShare)
              + " of the run, which is a steady load and not a burst."
              + LARGER_HEAP);
    } else if (!heapWaits && snapshot.mode().equals("pace")) {
      lines.add(
          "The collector fell behind although nobody waited for the heap. If that recurs after"
              + " start-up, try a larger heap (-Xmx), max-gc-overhead, or a limit on the heaviest"
              + " allocator.");
    }
  }

  /**
   * Returns the least use of the heap in the later half of the timeline, as a share. Points hold
   * peaks, so only one without a collection inside it says how low the heap gets.
   */
  private double lowestLateUse() {
    List<TimelinePoint> points = snapshot.timeline();
    List<TimelinePoint> late = points.subList(points.size() / 2, points.size());
    long quiet = late.stream().filter(point -> point.collections() == 0).count();
    if (quiet < ENOUGH_POINTS || quiet * 2 < late.size() || snapshot.jvm().maxHeapBytes() <= 0) {
      return 0;
    }
    long lowest = late.stream().mapToLong(TimelinePoint::usedBytes).min().orElse(0);
    return (double) lowest / snapshot.jvm().maxHeapBytes();
  }

  private double shareOfTimeWithWaits() {
    List<TimelinePoint> points = snapshot.timeline();
    if (points.size() < ENOUGH_POINTS) {
      return 0;
    }
    double waitingMillis = 0;
    for (int i = 1; i < points.size(); i++) {
      if (points.get(i).waitedMillis() > 0) {
        waitingMillis += points.get(i).atMillis() - points.get(i - 1).atMillis();
      }
    }
    return waitingMillis / (points.get(points.size() - 1).atMillis() - points.get(0).atMillis());
  }

  private void onMainWaiter() {
    List<Allocator> waiters = summary.waiters();
    if (waiters.isEmpty()) {
      return;
    }
    Allocator first = waiters.get(0);
    double allMillis = waiters.stream().mapToDouble(summary::millisOf).sum();
    if (summary.millisOf(first) < DOMINANT * allMillis) {
      return;
    }
    Map<String, Double> shareByFrame = new LinkedHashMap<>();
    first.sites().stream()
        .filter(site -> !site.frames().isEmpty())
        .forEach(site -> shareByFrame.merge(ownFrame(site), site.share(), Double::sum));
    shareByFrame.entrySet().stream()
        .max(Map.Entry.comparingByValue())
        .ifPresent(
            top ->
                lines.add(
                    Units.format(
                        "To wait less, allocate less in %s: %s of its samples come from %s.",
                        first.name(), Units.percent(top.getValue()), top.getKey())));
  }

  /** Returns the innermost frame outside the JDK, which is the one that the reader can change. */
  private static String ownFrame(Allocator.Site site) {
    return site.frames().stream()
        .filter(frame -> !frame.matches("(?s)(java|javax|jdk|sun)\\..*"))
        .findFirst()
        .orElse(site.frames().get(0));
  }

  private void onReach() {
    snapshot.allocators().stream()
        .filter(Allocator::outOfReach)
        .findFirst()
        .ifPresent(
            allocator ->
                lines.add(
                    allocator.name()
                        + " allocates in code without hooks and cannot be paced. Start the JVM with"
                        + " -javaagent instead of attaching, and check include and exclude."));
  }

  private void onOtherCauses() {
    if (millisFor("direct-memory") > 0) {
      lines.add(
          Units.format(
              "Direct memory peaked at %s of %s. Reuse direct buffers, or raise"
                  + " -XX:MaxDirectMemorySize.",
              Units.bytes(snapshot.directMemory().peakBytes()),
              Units.bytes(snapshot.directMemory().maxBytes())));
    }
    if (millisFor("limit") > 0) {
      lines.add(
          "A limit accounts for "
              + Units.millis(millisFor("limit"))
              + " of waiting. It applies even when the heap is healthy; raise it if that is not"
              + " what you meant.");
    }
    if (snapshot.pacing().deferred() > snapshot.pacing().waits() && !summary.onlyObserved()) {
      lines.add(
          "Waiting was put off as unsafe "
              + Units.counted(snapshot.pacing().deferred(), "time")
              + ", more often than it happened. Heavy allocation under a lock is hard to pace; move"
              + " it outside.");
    }
  }

  private double millisFor(String cause) {
    return snapshot.pacing().causes().stream()
        .filter(each -> each.cause().equals(cause))
        .mapToDouble(each -> each.waitedMillis() + each.wouldWaitMillis())
        .sum();
  }
}
