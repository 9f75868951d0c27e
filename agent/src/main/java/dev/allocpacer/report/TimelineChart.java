package dev.allocpacer.report;

import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.TimelinePoint;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleFunction;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Draws the heap, the allocation rate and the waiting over one time axis, as plain SVG. */
final class TimelineChart {
  private static final int WIDTH = 1020;
  private static final int LEFT = 72;
  private static final int RIGHT = 984;
  private static final int PANEL = 110;
  private static final int HEAP_TOP = 26;
  private static final int MARKS_TOP = HEAP_TOP + PANEL + 4;
  private static final int RATE_TOP = HEAP_TOP + PANEL + 58;
  private static final int WAIT_TOP = RATE_TOP + PANEL + 44;
  private static final int BOTTOM = WAIT_TOP + PANEL;

  /** Twice the longest wait by default. */
  private static final int WAIT_WINDOW_MILLIS = 1000;

  private static final int STEPS = 4;
  private static final int TIME_STEPS = 10;

  /** An allowance far above the rate binds nobody, and must not flatten the rate's line. */
  private static final double MOST_ALLOWANCE_OVER_RATE = 1.5;

  /** A timeline that ends longer than this before its snapshot ends in a gap. */
  private static final long MAX_SILENCE_MILLIS = 3000;

  private final Markup svg;
  private final List<TimelinePoint> points;
  private final long maxHeapBytes;
  private final long startEpochMillis;
  private final String waitLabel;
  private final double fromMillis;
  private final double toMillis;

  /** Needs at least two points. */
  TimelineChart(Markup svg, Snapshot snapshot, boolean onlyObserved) {
    this.svg = svg;
    points = snapshot.timeline();
    maxHeapBytes = snapshot.jvm().maxHeapBytes();
    startEpochMillis = snapshot.jvm().startEpochMillis();
    waitLabel = onlyObserved ? "Threads that would be waiting" : "Threads waiting";
    // The first interval is taken to be as long as the second.
    fromMillis = Math.max(0, 2.0 * points.get(0).atMillis() - points.get(1).atMillis());
    long lastMillis = points.get(points.size() - 1).atMillis();
    boolean heldUp = snapshot.atMillis() - lastMillis > MAX_SILENCE_MILLIS;
    toMillis = Math.max(fromMillis + 1, (double) (heldUp ? snapshot.atMillis() : lastMillis));
  }

  void draw() {
    svg.open(
        "svg",
        "viewBox",
        "0 0 " + WIDTH + " " + (BOTTOM + 40),
        "role",
        "img",
        "aria-label",
        "Heap use, allocation rate and waiting over time");
    gaps();
    heap();
    rates();
    waits();
    timeAxis();
    tooltips();
    svg.close();
  }

  /** Shades the time in which the agent could not look, across all panels. */
  private void gaps() {
    StringBuilder path = new StringBuilder();
    for (int i = 0; i < points.size(); i++) {
      TimelinePoint point = points.get(i);
      if (point.unseenMillis() > 0) {
        band(
            path,
            Math.max(startOf(i), (double) (point.atMillis() - point.unseenMillis())),
            (double) point.atMillis());
      }
    }
    if (toMillis > startOf(points.size())) {
      band(path, startOf(points.size()), toMillis);
    }
    svg.element("path", "", "class", "gap area", "d", path.toString());
  }

  private void band(StringBuilder path, double from, double to) {
    path.append(
        Units.format(
            "M%s %dH%sV%dH%sZ",
            at(x(from)), HEAP_TOP, at(Math.max(x(to), x(from) + 1)), BOTTOM, at(x(from))));
  }

  /** Returns NaN for an interval that was mostly not seen, whose one reading says little. */
  private double ifSeen(int i, double value) {
    return 2 * points.get(i).unseenMillis() > points.get(i).atMillis() - startOf(i)
        ? Double.NaN
        : value;
  }

  private void heap() {
    IntToDoubleFunction used = i -> ifSeen(i, (double) points.get(i).usedBytes());
    double top = Math.max(1, Math.max((double) maxHeapBytes, highest(used)));
    Scale scale = new Scale(top / STEPS, STEPS);
    legend(
        HEAP_TOP,
        "heap",
        "Peak heap",
        "live",
        "Outside heavy tasks",
        "collections",
        "| Collections",
        "troubles",
        "| Stalled, degenerated or full",
        "gap",
        "Shaded: not measured");
    axis(HEAP_TOP, scale, Units::bytes);
    series("heap", HEAP_TOP, scale, used, true);
    series("live", HEAP_TOP, scale, this::kept, false);
    marks("collections", TimelinePoint::collections, 8);
    marks("troubles", TimelineChart::troubles, 14);
  }

  /** Returns NaN where it is not known. */
  private double kept(int i) {
    long bytes = points.get(i).keptBytes();
    return bytes == 0 ? Double.NaN : (double) bytes;
  }

  private static long troubles(TimelinePoint point) {
    return Math.max(point.troubles(), point.fullCollections());
  }

  private void rates() {
    IntToDoubleFunction rate =
        i -> ifSeen(i, Units.finite(points.get(i).allocatedBytesPerSecond()));
    double allowed = Math.min(highest(this::allowed), MOST_ALLOWANCE_OVER_RATE * highest(rate));
    Scale scale = Scale.ofBytes(Math.max(highest(rate), allowed), STEPS);
    legend(RATE_TOP, "rate", "Allocation rate", "allowed", "- - Allowance for heavy allocators");
    axis(RATE_TOP, scale, Units::rate);
    series("rate", RATE_TOP, scale, rate, true);
    series("allowed", RATE_TOP, scale, this::allowed, false);
  }

  /** Returns NaN while there was no bound. */
  private double allowed(int i) {
    Double allowed = points.get(i).allowedBytesPerSecond();
    return allowed == null ? Double.NaN : allowed;
  }

  private void waits() {
    Scale scale = Scale.of(highest(this::waiting), STEPS);
    legend(WAIT_TOP, "wait", waitLabel + ", on average");
    axis(WAIT_TOP, scale, Units::number);
    series("wait", WAIT_TOP, scale, this::waiting, true);
  }

  /**
   * Time waited over time passed. A wait is booked when it ends, so a narrow interval alone would
   * show more threads than there are, and the next one none.
   */
  private double waiting(int i) {
    double waitedMillis = 0;
    double millis = 0;
    for (int next = i; next < points.size() && millis < WAIT_WINDOW_MILLIS; next++) {
      waitedMillis += points.get(next).waitedMillis();
      millis = points.get(next).atMillis() - startOf(i);
    }
    for (int before = i - 1; before >= 0 && millis < WAIT_WINDOW_MILLIS; before--) {
      waitedMillis += points.get(before).waitedMillis();
      millis += points.get(before).atMillis() - startOf(before);
    }
    return Units.finite(waitedMillis / millis);
  }

  private double highest(IntToDoubleFunction values) {
    return IntStream.range(0, points.size())
        .mapToDouble(values)
        .filter(Double::isFinite)
        .max()
        .orElse(0);
  }

  private void legend(int top, String... classesAndLabels) {
    svg.open("text", "x", at(LEFT), "y", at(top - 10));
    for (int i = 0; i < classesAndLabels.length; i += 2) {
      svg.element(
          "tspan",
          classesAndLabels[i + 1],
          "class",
          classesAndLabels[i],
          "dx",
          i == 0 ? "0" : "20");
    }
    svg.close();
  }

  private void axis(int top, Scale scale, DoubleFunction<String> label) {
    for (int i = 0; i <= scale.steps(); i++) {
      double y = y(top, scale, i * scale.step());
      gridLine(LEFT, y, RIGHT, y);
      svg.element(
          "text", label.apply(i * scale.step()), "class", "end", "x", at(LEFT - 8), "y", at(y + 4));
    }
  }

  private void timeAxis() {
    double step = Scale.timeStepMillis(toMillis - fromMillis, TIME_STEPS);
    for (int i = 0; i <= TIME_STEPS; i++) {
      double millis = (Math.ceil(fromMillis / step) + i) * step;
      if (millis <= toMillis) {
        gridLine(x(millis), BOTTOM, x(millis), BOTTOM + 5);
        String label = millis == 0 ? "0" : Units.millis(millis);
        svg.element("text", label, "class", "middle", "x", at(x(millis)), "y", at(BOTTOM + 19));
        String clock = clock(startEpochMillis + (long) millis, step);
        svg.element("text", clock, "class", "middle", "x", at(x(millis)), "y", at(BOTTOM + 34));
      }
    }
  }

  /** Returns the time of day in UTC, or the date and hour if the steps are of six hours or more. */
  private static String clock(long epochMillis, double stepMillis) {
    String pattern = stepMillis < 6 * 3_600_000 ? "HH:mm:ss'Z'" : "MM-dd HH:mm'Z'";
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT)
        .format(Instant.ofEpochMilli(epochMillis).atOffset(ZoneOffset.UTC));
  }

  private void gridLine(double x1, double y1, double x2, double y2) {
    svg.element(
        "line", "", "class", "grid", "x1", at(x1), "y1", at(y1), "x2", at(x2), "y2", at(y2));
  }

  /** Draws each value across its interval, and leaves a gap where it is NaN. */
  private void series(String name, int top, Scale scale, IntToDoubleFunction values, boolean fill) {
    StringBuilder path = new StringBuilder();
    StringBuilder area = new StringBuilder();
    boolean drawing = false;
    for (int i = 0; i < points.size(); i++) {
      double value = values.applyAsDouble(i);
      if (!Double.isNaN(value)) {
        String left = at(x(startOf(i)));
        String step = at(y(top, scale, value)) + "H" + at(x((double) points.get(i).atMillis()));
        path.append(drawing ? "V" : "M" + left + " ").append(step);
        area.append(drawing ? "V" : "M" + left + " " + (top + PANEL) + "V").append(step);
      }
      drawing = !Double.isNaN(value);
      if (drawing && (i + 1 == points.size() || Double.isNaN(values.applyAsDouble(i + 1)))) {
        area.append('V').append(top + PANEL).append('Z');
      }
    }
    if (fill) {
      svg.element("path", "", "class", name + " area", "d", area.toString());
    }
    svg.element("path", "", "class", name, "d", path.toString());
  }

  private void marks(String name, ToLongFunction<TimelinePoint> count, int height) {
    StringBuilder path = new StringBuilder();
    for (int i = 0; i < points.size(); i++) {
      if (count.applyAsLong(points.get(i)) > 0) {
        double middle = x((startOf(i) + points.get(i).atMillis()) / 2);
        path.append('M').append(at(middle)).append(' ').append(MARKS_TOP);
        path.append('v').append(height);
      }
    }
    svg.element("path", "", "class", name, "d", path.toString());
  }

  private void tooltips() {
    for (int i = 0; i < points.size(); i++) {
      TimelinePoint point = points.get(i);
      double left = x(startOf(i));
      String width = at(Math.max(0, x((double) point.atMillis()) - left));
      String height = at(BOTTOM - HEAP_TOP);
      svg.open(
          "rect",
          "class",
          "interval",
          "x",
          at(left),
          "y",
          at(HEAP_TOP),
          "width",
          width,
          "height",
          height);
      svg.element(
          "title",
          Units.format(
              "At %s (%s): heap %s, rate %s, allowance %s, waited %s, %s (%d in trouble), paused %s",
              Units.millis(point.atMillis()),
              Units.clock(startEpochMillis + point.atMillis()),
              Units.bytes(point.usedBytes()),
              Units.rate(point.allocatedBytesPerSecond()),
              Double.isNaN(allowed(i)) ? "unbounded" : Units.rate(allowed(i)),
              Units.millis(point.waitedMillis()),
              Units.counted(point.collections(), "collection"),
              troubles(point),
              Units.millis(point.pausedMillis())));
      svg.close();
    }
  }

  private double startOf(int i) {
    return i == 0 ? fromMillis : (double) points.get(i - 1).atMillis();
  }

  private double x(double millis) {
    return LEFT + (RIGHT - LEFT) * (millis - fromMillis) / (toMillis - fromMillis);
  }

  private static double y(int top, Scale scale, double value) {
    return top + PANEL * (1 - scale.share(value));
  }

  private static String at(double coordinate) {
    return Double.toString(Math.round(coordinate * 10) / 10.0);
  }
}
