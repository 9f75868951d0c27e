package dev.allocpacer.policy;

/** Why the pacer is in its present state. */
public enum Reason {
  NONE("idle", ""),
  WATCHING("armed", "free memory may soon run short"),
  LIMITED("armed", "a limit is set"),
  TAXING("armed", "the shenandoah policy taxes all allocation"),
  ALONE("armed", "one thread does all the allocating, so there is nobody to protect"),
  RUNWAY("pacing", "free memory was forecast to run out before the collector frees more"),
  OLD_FILLING("pacing", "the old generation was forecast to fill before its marking ends"),
  TROUBLE("pacing", "the collector fell behind the rate of allocation"),
  GC_OVERHEAD("pacing", "pauses took more of the time than max-gc-overhead allows"),
  TAXED("pacing", "allocation outran the collector's progress"),
  LEAK(
      "stood-down",
      "collections free almost nothing: there is a leak, or the live data needs a larger heap"),
  NOT_HELPING("stood-down", "the collector keeps falling behind although heavy allocators wait"),
  FULL_COLLECTIONS(
      "stood-down",
      "full collections go on although heavy allocators wait; G1 may need more room to evacuate"
          + " into, which -XX:G1ReservePercent=20 gives it"),
  STUCK("stood-down", "no collection has ended for a long time although heavy allocators wait");

  private final String state;
  private final String phrase;

  Reason(String state, String phrase) {
    this.state = state;
    this.phrase = phrase;
  }

  /** Returns the state's name in reports. */
  public String state() {
    return state;
  }

  public String phrase() {
    return phrase;
  }

  public boolean standsDown() {
    return compareTo(LEAK) >= 0;
  }

  /** Tells whether the change to or from this reason is worth a line in the report. */
  public boolean notable() {
    return compareTo(RUNWAY) >= 0;
  }
}
