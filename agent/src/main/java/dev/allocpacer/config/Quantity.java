package dev.allocpacer.config;

import java.time.Duration;
import java.util.Locale;

/**
 * A decimal number and what follows it.
 *
 * @param digits the number as it was typed
 * @param unit in lower case and without spaces
 */
record Quantity(String digits, double number, String unit) {
  private static final double MAX_DURATION_NANOS = 3600e9;

  static Quantity parse(String text, String example) {
    int end = text.startsWith("+") ? 1 : 0;
    while (end < text.length() && "0123456789.".indexOf(text.charAt(end)) >= 0) {
      end++;
    }
    StringBuilder unit = new StringBuilder();
    for (int i = end; i < text.length(); i++) {
      if (!Tokens.isSpace(text.charAt(i))) {
        unit.append(text.charAt(i));
      }
    }
    if (unit.indexOf(",") == 0) {
      throw new BadOptionException(
          "a comma in a number is ambiguous; use a decimal point and no grouping, as in "
              + example);
    }
    String digits = text.substring(0, end);
    try {
      return new Quantity(
          digits, Double.parseDouble(digits), unit.toString().toLowerCase(Locale.ROOT));
    } catch (NumberFormatException e) {
      throw new BadOptionException(
          (text.startsWith("-") ? "it cannot be negative" : "that is not a number")
              + "; write it like "
              + example);
    }
  }

  Duration duration() {
    return duration(1, "above zero and ");
  }

  /** Zero needs no unit. */
  Duration durationOrZero() {
    return number == 0 && unit.isEmpty() ? Duration.ZERO : duration(0, "zero or more, and ");
  }

  private Duration duration(long minNanos, String minimum) {
    double nanosPerUnit =
        switch (unit) {
          case "ns" -> 1;
          case "us", "\u00b5s", "\u03bcs" -> 1e3;
          case "ms", "msec", "millis", "millisecond", "milliseconds" -> 1e6;
          case "s", "sec", "secs", "second", "seconds" -> 1e9;
          case "min", "minute", "minutes" -> 60e9;
          default -> throw wrongUnit(digits + "ms or " + digits + "s");
        };
    double nanos = number * nanosPerUnit;
    if (nanos < minNanos || nanos > MAX_DURATION_NANOS) {
      throw new BadOptionException("it must be " + minimum + "at most an hour, such as 500ms");
    }
    return Duration.ofNanos(Math.round(nanos));
  }

  long bytesPerSecond() {
    int slash = unit.indexOf('/');
    String per = slash < 0 ? "s" : unit.substring(slash + 1);
    if (!per.equals("s") && !per.equals("sec") && !per.equals("second")) {
      throw new BadOptionException("a rate is per second; write it like " + digits + "MB/s");
    }
    int shift =
        switch (slash < 0 ? unit : unit.substring(0, slash)) {
          case "b", "bytes" -> 0;
          case "k", "kb", "ki", "kib" -> 10;
          case "m", "mb", "mi", "mib" -> 20;
          case "g", "gb", "gi", "gib" -> 30;
          case "t", "tb", "ti", "tib" -> 40;
          default -> throw wrongUnit(digits + "MB/s, or B/s, KB/s or GB/s");
        };
    double bytes = Math.scalb(number, shift);
    if (bytes < 1 || bytes > 1L << 50) {
      throw new BadOptionException("a rate must be from 1B/s to 1024TB/s, such as 100MB/s");
    }
    return Math.round(bytes);
  }

  /** Returns a percentage as a share of 1. The sign is required, as 0.5 could mean either. */
  double share() {
    if (!unit.equals("%")) {
      throw wrongUnit(
          number < 1 ? digits + "% or " + Math.round(number * 100) + "%" : digits + "%");
    }
    if (number <= 0 || number >= 100) {
      throw new BadOptionException("it must be above 0% and below 100%, or none");
    }
    return number / 100;
  }

  double within(int lowest, int highest, String optionalUnit) {
    if (!(unit.isEmpty() || unit.equals(optionalUnit)) || number < lowest || number > highest) {
      throw new BadOptionException("it must be a number from " + lowest + " to " + highest);
    }
    return number;
  }

  private BadOptionException wrongUnit(String suggestion) {
    boolean missing = unit.isEmpty() || unit.startsWith("/");
    return new BadOptionException(
        (missing ? "it has no unit" : "its unit is unknown or ambiguous")
            + "; write "
            + suggestion);
  }
}
