package dev.allocpacer.rate;

import dev.allocpacer.gc.GcPhase;
import java.util.Locale;

/** The shenandoah policy's budget and tax for one phase. One instance is reused. */
public final class TaxSetup {
  private static final long KB = 1 << 10;

  /** Sizes are printed in the largest unit that leaves them at least two digits. */
  private static final long UNIT_THRESHOLD = 10 * KB;

  private GcPhase phase = GcPhase.IDLE;
  private long workBytes;
  private long freeBytes;
  private long nonTaxableBytes;
  private long budgetUnits;
  private double tax = 1;

  /** Sets up a concurrent phase that has {@code work} bytes to get through. */
  void forPhase(GcPhase of, long work, long free, double slackPercent, double surcharge) {
    phase = of;
    workBytes = work;
    freeBytes = free;
    nonTaxableBytes = (long) (free * slackPercent / 100);
    double perTaxable = (double) work / Math.max(1, free - nonTaxableBytes);
    // Each of three phases may use an equal part of the free space that is left when it begins.
    tax =
        surcharge
            * switch (of) {
              case MARK -> perTaxable * 3;
              case EVACUATION -> Math.max(1, perTaxable * 2);
              case UPDATE_REFS -> Math.max(1, perTaxable);
              case TRAVERSAL, IDLE -> perTaxable;
            };
    budgetUnits = (long) (nonTaxableBytes * tax);
  }

  void forIdle(long maxBytes, double slackPercent) {
    phase = GcPhase.IDLE;
    workBytes = 0;
    tax = 1;
    long onePercent = maxBytes / 100;
    budgetUnits = (long) (onePercent * slackPercent);
  }

  public void copyFrom(TaxSetup other) {
    phase = other.phase;
    workBytes = other.workBytes;
    freeBytes = other.freeBytes;
    nonTaxableBytes = other.nonTaxableBytes;
    budgetUnits = other.budgetUnits;
    tax = other.tax;
  }

  public long budgetUnits() {
    return budgetUnits;
  }

  public double tax() {
    return tax;
  }

  long workBytes() {
    return workBytes;
  }

  /** Returns the log line. */
  public String describe() {
    String inputs =
        switch (phase) {
          case MARK -> inputs("Mark. Expected Live");
          case EVACUATION -> inputs("Evacuation. Used CSet");
          case UPDATE_REFS -> inputs("Update Refs. Used");
          case TRAVERSAL -> inputs("Traversal. Expected Live");
          case IDLE -> "Idle. Initial: " + size(budgetUnits);
        };
    return String.format(Locale.ROOT, "Pacer for %s, Alloc Tax Rate: %.1fx", inputs, tax);
  }

  private String inputs(String heading) {
    return String.format(
        "%s: %s, Free: %s, Non-Taxable: %s",
        heading, size(workBytes), size(freeBytes), size(nonTaxableBytes));
  }

  private static String size(long bytes) {
    long amount = bytes;
    int unit = 0;
    for (; amount >= UNIT_THRESHOLD && unit < 3; unit++) {
      amount /= KB;
    }
    return Long.toString(amount) + "BKMG".charAt(unit);
  }
}
