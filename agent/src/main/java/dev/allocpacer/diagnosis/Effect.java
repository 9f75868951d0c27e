package dev.allocpacer.diagnosis;

import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.LightDelay;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.TimelinePoint;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Whether the waits helped. Trouble that was under way when they began takes a while to end, so
 * they are judged by what happened from the middle of the waiting on.
 */
public final class Effect {
  /** Fewer samples give no percentile worth comparing. */
  private static final int MIN_SAMPLES = 20;

  /** Two percentiles within this factor are alike. */
  private static final double CLEAR_FACTOR = 1.5;

  /** A JVM that spends this share of its time in full collections has not been rescued. */
  private static final double SPIRAL_PAUSE_SHARE = 0.5;

  private enum Finding {
    NOBODY_WAITED(null, "nobody waited"),
    RAN_OUT(Diagnosis.NO, "memory ran out all the same"),
    SPIRAL(Diagnosis.NO, "one full collection still followed another"),
    MIXED(Diagnosis.UNKNOWN, "there were still errors or full collections"),
    GROWING(Diagnosis.UNKNOWN, "waiting can only put off the end of a leak"),
    CROWD_FITTED(
        Diagnosis.YES, "the tasks would not have fitted together, and the heap did not run out"),
    FASTER(Diagnosis.YES, "light work was held up less"),
    TROUBLE_ENDED(Diagnosis.YES, "the collector caught up"),
    NO_EVIDENCE(Diagnosis.UNKNOWN, "nothing shows what would have happened without the waits");

    private final @Nullable String verdict;
    private final String reason;

    Finding(@Nullable String verdict, String reason) {
      this.verdict = verdict;
      this.reason = reason;
    }
  }

  private final Finding finding;

  public Effect(Snapshot snapshot) {
    finding = snapshot.pacing().waits() == 0 ? Finding.NOBODY_WAITED : judge(snapshot);
  }

  /** Returns {@code yes}, {@code no} or {@code unknown}, or null if nobody waited. */
  public @Nullable String verdict() {
    return finding.verdict;
  }

  /** Returns the evidence for the verdict, as a phrase. */
  public String reason() {
    return finding.reason;
  }

  public static boolean isMeasured(LightDelay.Delays delays) {
    return delays.count() >= MIN_SAMPLES;
  }

  private static Finding judge(Snapshot snapshot) {
    Symptoms symptoms = new Symptoms(snapshot);
    List<TimelinePoint> points = snapshot.timeline();
    int middle = middleOfWaiting(points);
    long troublesBefore = 0;
    long troublesAfter = 0;
    long fullAfter = 0;
    for (int i = 0; i < points.size(); i++) {
      TimelinePoint point = points.get(i);
      troublesBefore += i < middle ? point.troubles() : 0;
      troublesAfter += i < middle ? 0 : point.troubles();
      fullAfter += i < middle ? 0 : point.fullCollections();
    }
    // Errors have no time, and may be from before the agent was attached.
    boolean errors = symptoms.heapErrors() + snapshot.directMemory().outOfMemoryErrors() > 0;
    if (errors) {
      return troublesAfter + fullAfter > 0 ? Finding.RAN_OUT : Finding.MIXED;
    } else if (fullAfter > 0) {
      return symptoms.hasSpiralFrom(middle, SPIRAL_PAUSE_SHARE) ? Finding.SPIRAL : Finding.MIXED;
    } else if (snapshot.leak().growing()) {
      return Finding.GROWING;
    } else if (new Crowd(snapshot).couldNotFit()) {
      return Finding.CROWD_FITTED;
    }
    LightDelay.Delays paced = snapshot.lightDelay().paced();
    LightDelay.Delays unpaced = snapshot.lightDelay().unpaced();
    if (!symptoms.collectorFellBehind()) {
      return Finding.NO_EVIDENCE;
    } else if (isMeasured(paced) && isMeasured(unpaced)) {
      boolean faster = unpaced.p99Millis() > CLEAR_FACTOR * paced.p99Millis();
      return faster ? Finding.FASTER : Finding.NO_EVIDENCE;
    }
    return troublesBefore > 1 && troublesAfter == 0 ? Finding.TROUBLE_ENDED : Finding.NO_EVIDENCE;
  }

  /** Returns the index of the interval halfway between the first and the last that had a wait. */
  private static int middleOfWaiting(List<TimelinePoint> points) {
    int first = -1;
    int last = 0;
    for (int i = 0; i < points.size(); i++) {
      if (points.get(i).waitedMillis() > 0) {
        first = first < 0 ? i : first;
        last = i;
      }
    }
    return (Math.max(0, first) + last) / 2;
  }
}
