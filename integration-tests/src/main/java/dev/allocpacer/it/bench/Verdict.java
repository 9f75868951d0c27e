package dev.allocpacer.it.bench;

import java.util.Locale;

/** Whether a paced row meets its {@link Goal}, and why. */
record Verdict(State state, String reason) {
  enum State {
    HOLDS,
    FAILS,
    /** The rule compares with runs that have not been made. */
    OPEN
  }

  static final Verdict NO_YARDSTICK = new Verdict(State.OPEN, "no run to compare with");

  static Verdict holds(String reason) {
    return new Verdict(State.HOLDS, reason);
  }

  static Verdict fails(String reason) {
    return new Verdict(State.FAILS, reason);
  }

  String text() {
    return (state == State.FAILS ? "FAILS" : state.name().toLowerCase(Locale.ROOT)) + ": " + reason;
  }
}
