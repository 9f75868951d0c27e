package dev.allocpacer.diagnosis;

import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.TimelinePoint;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The course of the live data that no heavy task held. All figures are 0 where none was measured.
 */
public final class LiveData {
  /** From this share of the heap on, live data leaves a collector too little room to work in. */
  private static final double CROWDED = 0.75;

  /** In a heap that ran out, data at this share could grow no further, so it was never level. */
  private static final double CEILING = 0.92;

  /** A smaller rise, as a share of the heap, is within what floating garbage does. */
  private static final double RISE = 0.2;

  /** Within this share of the heap, two measurements are level. */
  private static final double LEVEL = 0.05;

  /** This share of the readings in a shortage may be from before the data was loaded. */
  private static final double EARLY_QUANTILE = 0.15;

  private final List<TimelinePoint> points;
  private final long maxBytes;
  private final boolean concurrent;
  private long peakBytes;
  private int peak;

  public LiveData(Snapshot snapshot) {
    points = snapshot.timeline();
    concurrent =
        snapshot.collector().startsWith("zgc") || snapshot.collector().startsWith("shenandoah");
    maxBytes = snapshot.jvm().maxHeapBytes();
    for (int i = 0; i < points.size(); i++) {
      Long live = points.get(i).liveBytes();
      if (live != null && live > peakBytes) {
        peakBytes = live;
        peak = i;
      }
    }
  }

  /** Returns the most that a collection of the whole heap has left. */
  public long peakBytes() {
    return peakBytes;
  }

  /** Returns the least that stayed in the heap during the later half of the shortage. */
  public long settledBytes() {
    return leastOfLast(2);
  }

  private long leastOfLast(int divisor) {
    return quantileOfLast(divisor, 0);
  }

  /** Returns a quantile of what stayed in the heap during the last part of the shortage. */
  private long quantileOfLast(int divisor, double quantile) {
    List<TimelinePoint> strained = new ArrayList<>(points);
    strained.removeIf(point -> !Symptoms.isStrained(point) || point.keptBytes() == 0);
    List<TimelinePoint> last =
        strained.subList(strained.size() * (divisor - 1) / divisor, strained.size());
    last.sort(Comparator.comparingLong(TimelinePoint::keptBytes));
    return last.isEmpty() ? 0 : last.get((int) (quantile * last.size())).keptBytes();
  }

  /** Tells whether collections of the whole heap have left it crowded, and it stayed so. */
  public boolean staysHigh() {
    // A concurrent collector that falls ever further behind leaves ever more garbage.
    boolean fromTheStart = !concurrent || isCrowdedBy(quantileOfLast(1, EARLY_QUANTILE));
    return isCrowdedBy(peakBytes) && isCrowdedBy(settledBytes()) && fromTheStart;
  }

  /** Tells whether a concurrent collector's high readings may have been floating garbage. */
  boolean mayBeGarbage() {
    boolean wasCrowded = false;
    for (TimelinePoint point : points.subList(points.size() / 2, points.size())) {
      if (concurrent && wasCrowded && !isCrowdedBy(point.keptBytes())) {
        return true;
      }
      wasCrowded |= isCrowdedBy(point.keptBytes());
    }
    return false;
  }

  boolean isCrowdedBy(long bytes) {
    return bytes >= CROWDED * maxBytes;
  }

  /** Tells whether no more than one measurement found the heap crowded. */
  boolean peakedOnce() {
    int crowded = 0;
    for (TimelinePoint point : points) {
      Long live = point.liveBytes();
      crowded += live != null && live >= CROWDED * maxBytes ? 1 : 0;
    }
    return crowded <= 1;
  }

  /**
   * Tells whether it fell well below its peak, and then rose again or stayed low for longer than it
   * had been high. A fall at the very end is only the application giving up.
   */
  private boolean fellAgain() {
    double lowBytes = Math.min(peakBytes / 2.0, peakBytes - RISE * maxBytes);
    int rose = -1;
    int fell = -1;
    for (int i = 0; i < points.size(); i++) {
      Long live = points.get(i).liveBytes();
      long keptBytes = points.get(i).keptBytes();
      if (live != null && live >= peakBytes - RISE * maxBytes) {
        if (fell >= 0) {
          return true;
        }
        rose = rose < 0 ? i : rose;
      } else if (rose >= 0 && fell < 0 && keptBytes > 0 && keptBytes < lowBytes) {
        fell = i;
      }
    }
    if (fell < 0) {
      return false;
    }
    long highMillis = points.get(fell).atMillis() - points.get(rose).atMillis();
    return points.get(points.size() - 1).atMillis() - points.get(fell).atMillis() > highMillis;
  }

  boolean endedWellBelowPeak() {
    return !points.isEmpty()
        && points.get(points.size() - 1).keptBytes() < peakBytes - RISE * maxBytes;
  }

  /** Tells whether it came so near the size of the heap that it could grow no further. */
  boolean reachedCeiling() {
    return peakBytes >= CEILING * maxBytes && !fellAgain();
  }

  /** Tells whether it rose until the heap was crowded, and did not level off. */
  boolean grew(boolean heapRanOut) {
    if (fellAgain()) {
      return false;
    }
    if (heapRanOut && peakBytes >= CEILING * maxBytes) {
      return true;
    }
    // A concurrent collector's highest reading may be far above the data, with floating garbage.
    long topBytes = heapRanOut ? peakBytes : Math.min(peakBytes, quantileOfLast(10, 0.5));
    int low = peak;
    while (low >= 0 && points.get(low).keptBytes() > topBytes - RISE * maxBytes) {
      low--;
    }
    // A slow rise has been high only for the last tenth of the shortage.
    boolean stayed = heapRanOut || leastOfLast(10) >= CROWDED * maxBytes;
    if (low < 0 || peakBytes < CROWDED * maxBytes || !stayed) {
      return false;
    }
    int reached = low;
    while (reached < peak && !isLevelWith(topBytes, reached)) {
      reached++;
    }
    int left = points.size() - 1;
    while (left > peak && !isLevelWith(topBytes, left)) {
      left--;
    }
    long risingMillis = points.get(reached).atMillis() - points.get(low).atMillis();
    long levelMillis = points.get(left).atMillis() - points.get(reached).atMillis();
    return levelMillis < risingMillis;
  }

  /**
   * Tells whether most of what was allocated up to the last measurement has stayed. Pacing can halt
   * such growth well before the heap is crowded.
   */
  boolean keepsWhatIsAllocated() {
    if (fellAgain()) {
      return false;
    }
    int last = points.size() - 1;
    while (last >= 0 && points.get(last).liveBytes() == null) {
      last--;
    }
    double allocatedBytes = 0;
    for (int i = last; i > 0 && points.get(i - 1).keptBytes() > 0; i--) {
      allocatedBytes += Symptoms.allocatedBytes(points, i);
      long riseBytes = points.get(last).keptBytes() - points.get(i - 1).keptBytes();
      if (riseBytes >= RISE * maxBytes && 2 * riseBytes >= allocatedBytes) {
        return true;
      }
    }
    return false;
  }

  private boolean isLevelWith(long topBytes, int point) {
    return points.get(point).keptBytes() >= topBytes - LEVEL * maxBytes;
  }
}
