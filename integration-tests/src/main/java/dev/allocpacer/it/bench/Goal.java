package dev.allocpacer.it.bench;

import java.util.ArrayList;
import java.util.List;

/**
 * What the agent must achieve in one cell.
 *
 * @param bounds must hold besides the group's rule
 * @param boundsOnly whether the group's rule is left out, since an option asks for waits
 * @param aim whether the cell is only shown, and does not count for its group's verdict
 * @param causes those of which the report should name one; empty if the truth is not known
 * @param culprit a part of the name that the report should blame; empty if any will do
 */
record Goal(
    Group group,
    List<Bound> bounds,
    boolean boundsOnly,
    boolean aim,
    List<String> causes,
    String culprit) {

  /** Returns the goal that is the group's rule and nothing else. */
  static Goal of(Group group) {
    return new Goal(group, List.of(), false, false, List.of(), "");
  }

  /**
   * Reads the last three columns of a line of the scorecard.
   *
   * @param demands bounds, and the words {@code bounds-only} and {@code aim}
   */
  static Goal parse(Group group, List<String> demands, List<String> causes, String culprit) {
    List<String> bounds = new ArrayList<>(demands);
    boolean boundsOnly = bounds.remove("bounds-only");
    boolean aim = bounds.remove("aim");
    return new Goal(
        group, bounds.stream().map(Bound::parse).toList(), boundsOnly, aim, causes, culprit);
  }

  Goal withoutBounds() {
    return boundsOnly
        ? this
        : new Goal(group, boundsOn(Measure.ERRORS), false, aim, causes, culprit);
  }

  List<Bound> boundsOn(Measure measure) {
    return bounds.stream().filter(bound -> bound.measure() == measure).toList();
  }

  /** Whether a report leaves the cause or the culprit open, and says nothing false. */
  boolean isLeftOpenBy(Figures.Report report) {
    return !agreesWith(report)
        && (report.cause().equals("unknown")
            || (causes.contains(report.cause()) && report.culprit().isEmpty()));
  }

  /** Whether a report agrees with the truth, as far as that is written down. */
  boolean agreesWith(Figures.Report report) {
    return causes.isEmpty()
        || (causes.contains(report.cause()) && report.culprit().contains(culprit));
  }
}
