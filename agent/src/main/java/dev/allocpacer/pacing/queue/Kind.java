package dev.allocpacer.pacing.queue;

/** What is known of the tasks of one route, scope or class. {@link HeavyTasks}' lock guards it. */
final class Kind {
  /** A kind is heavy if it has this many heavy runs for each light one, apart from the first. */
  private static final int HEAVY_RUNS_PER_LIGHT = 16;

  /** Runs are counted up to this, so that a busy light kind writes to no shared memory. */
  static final int MAX_RUNS = 1024;

  /** The share of the way by which the peak moves down to that of a smaller task. */
  private static final double PEAK_DECAY = 0.05;

  /** Noise makes the largest estimate exceed the usual one, but not by more than a third. */
  private static final double MIN_USUAL_SHARE = 0.75;

  private final int key;

  // Written without the lock too. A lost update changes a count by one.
  private volatile int heavyRuns;
  private volatile int lightRuns;
  private volatile double survival = 1;
  private volatile double evidenceBytes;

  private double peakBytes;
  private double usualPeakBytes;
  private double largestAllocatedBytes;
  private long runningNanos;

  /** The most that a task now in flight has held, during one pass over them. */
  private double inFlightPeakBytes;

  Kind(int key, int lightRuns) {
    this.key = key;
    this.lightRuns = lightRuns;
  }

  int key() {
    return key;
  }

  int heavyRuns() {
    return heavyRuns;
  }

  /** One heavy run proves nothing, since a first run loads classes and fills caches. */
  boolean isHeavy() {
    return heavyRuns > 1 && heavyRuns > HEAVY_RUNS_PER_LIGHT * (lightRuns - 1);
  }

  void countHeavyRun() {
    int runs = heavyRuns + 1;
    if (runs == MAX_RUNS) {
      int light = lightRuns;
      lightRuns = light / 2;
      runs /= 2;
    }
    heavyRuns = runs;
  }

  void countLightRuns(int more) {
    int runs = lightRuns;
    if (runs < MAX_RUNS) {
      lightRuns = Math.min(MAX_RUNS, runs + more);
    }
  }

  /** Returns the share of a task's new bytes that it keeps: 1 until a collection has shown it. */
  double survival() {
    return survival;
  }

  /** Returns how many of its tasks' bytes that share rests on. */
  double evidenceBytes() {
    return evidenceBytes;
  }

  /** Takes the share of some new bytes that survived, and how many earlier bytes still count. */
  void learnSurvival(double share, double bytes, double maxEvidenceBytes) {
    double before = evidenceBytes;
    double learned = (survival * before + share * bytes) / (before + bytes);
    if (before == 0) {
      // Tasks that ended before this were taken to have kept everything.
      peakBytes *= learned;
      usualPeakBytes *= learned;
    }
    survival = learned;
    evidenceBytes = Math.min(maxEvidenceBytes, before + bytes);
  }

  /** Returns what a task holds at most, or 0 until one has ended. */
  double peakBytes() {
    return peakBytes;
  }

  /** Returns what a task usually holds. One small first run must not make the others seem small. */
  double usualPeakBytes() {
    return Math.max(usualPeakBytes, MIN_USUAL_SHARE * peakBytes);
  }

  /** Tells whether its tasks are much of a size, so that the peak says what the next one needs. */
  boolean isEven() {
    return usualPeakBytes > peakBytes / 2;
  }

  double largestAllocatedBytes() {
    return largestAllocatedBytes;
  }

  /** Returns how long a heavy task runs, without its waits, or 0 until one has ended. */
  long runningNanos() {
    return runningNanos;
  }

  /** Takes a heavy task that has ended. */
  void learnSize(double peak, double allocatedBytes, long ranNanos) {
    usualPeakBytes = usualPeakBytes == 0 ? peak : (usualPeakBytes + peak) / 2;
    peakBytes = Math.max(peak, peakBytes + PEAK_DECAY * (peak - peakBytes));
    largestAllocatedBytes = Math.max(largestAllocatedBytes, allocatedBytes);
    runningNanos = runningNanos == 0 ? ranNanos : (runningNanos + ranNanos) / 2;
  }

  double inFlightPeakBytes() {
    return inFlightPeakBytes;
  }

  void setInFlightPeakBytes(double bytes) {
    inFlightPeakBytes = bytes;
  }
}
