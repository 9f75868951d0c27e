package dev.allocpacer.diagnosis;

import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.TimelinePoint;
import java.util.List;

/**
 * Recognises a backlog that never filled the heap. In a surge, live data climbs near the top of the
 * heap and keeps most of what is allocated. A cache that is loaded surges once and stays. A backlog
 * then drains little by little, or surges again.
 */
final class Surges {
  /** A surge lies between these shares of the heap. Data that sinks lower comes in bursts. */
  private static final double FOOT = 2 / 3.0;

  private static final double TOP = 0.8;

  /** Data drains if so many collections in a row have each left less. */
  private static final int DRAINING_COLLECTIONS = 5;

  private final List<TimelinePoint> points;
  private final long maxBytes;
  private final double stepBytes;

  private Surges(Snapshot snapshot) {
    points = snapshot.timeline();
    maxBytes = snapshot.jvm().maxHeapBytes();
    stepBytes = LiveData.LEVEL * maxBytes;
  }

  /** The floating garbage of a concurrent collector looks the same, so nothing shows there. */
  static boolean showBacklog(Snapshot snapshot) {
    return !LiveData.isConcurrent(snapshot) && new Surges(snapshot).showBacklog();
  }

  private boolean showBacklog() {
    long topBytes = 0;
    long lastBytes = 0;
    int falls = 0;
    boolean sank = false;
    for (int i = 1; i < points.size(); i++) {
      Long live = points.get(i).liveBytes();
      long keptBytes = points.get(i).keptBytes();
      topBytes = keptBytes < FOOT * maxBytes ? 0 : topBytes;
      sank = topBytes > 0 && (sank || keptBytes < topBytes - stepBytes);
      if (live != null) {
        falls = live < lastBytes ? falls + 1 : 0;
        lastBytes = live;
        boolean surged = live >= TOP * maxBytes && surgedTo(i, live);
        if (sank && (surged || falls >= DRAINING_COLLECTIONS)) {
          return true;
        }
        topBytes = surged ? Math.max(topBytes, live) : topBytes;
      }
    }
    return false;
  }

  private boolean surgedTo(int point, long liveBytes) {
    double allocatedBytes = 0;
    for (int i = point; i > 0 && points.get(i - 1).keptBytes() >= FOOT * maxBytes; i--) {
      allocatedBytes += Symptoms.allocatedBytes(points, i);
      long riseBytes = liveBytes - points.get(i - 1).keptBytes();
      if (riseBytes >= stepBytes && 2 * riseBytes >= allocatedBytes) {
        return true;
      }
    }
    return false;
  }
}
