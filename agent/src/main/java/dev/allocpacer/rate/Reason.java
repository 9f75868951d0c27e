package dev.allocpacer.rate;

import dev.allocpacer.snapshot.Episode;

/** Why the pacer is in its present state. */
public enum Reason {
  NONE(State.IDLE, ""),
  WATCHING(State.ARMED, "free memory may soon run short"),
  LIMITED(State.ARMED, "a limit is set"),
  TAXING(State.ARMED, "the shenandoah policy taxes all allocation"),
  ALONE(State.ARMED, "one thread does all the allocating, so there is nobody to protect"),
  NOBODY(State.ARMED, "no light work is running, so there is nobody to protect"),
  ABORTING(State.ARMED, "abort is set"),
  RUNWAY(State.PACING, "free memory was forecast to run out before the collector frees more"),
  OLD_FILLING(State.PACING, "the old generation was forecast to fill before its marking ends"),
  TROUBLE(State.PACING, Episode.REPEATED_STALLS),
  NO_ROOM(
      State.PACING, "the heavy tasks in flight would together hold more than there is room for"),
  GROWING(State.PACING, "live data was filling the heap"),
  BACKLOG(State.PACING, Episode.BACKLOG),
  GC_OVERHEAD(State.PACING, "pauses took more of the time than max-gc-overhead allows"),
  TAXED(State.PACING, "allocation outran the collector's progress"),
  LEAK(
      State.STOOD_DOWN,
      "collections free almost nothing: there is a leak, or the live data needs a larger heap"),

  NOT_PAYING(State.STOOD_DOWN, "light work was held up no less while heavy allocators waited"),
  EVENT_LOOPS(State.STOOD_DOWN, "event loops, which cannot wait, take whatever the others leave"),
  RESTING(State.STOOD_DOWN, "waiting has bought nothing of late"),
  TOO_COSTLY(State.STOOD_DOWN, "waiting would cost heavy allocators over half of their throughput");

  private final State state;
  private final String phrase;

  Reason(State state, String phrase) {
    this.state = state;
    this.phrase = phrase;
  }

  public State state() {
    return state;
  }

  public String phrase() {
    return phrase;
  }
}
