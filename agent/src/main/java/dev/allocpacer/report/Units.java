package dev.allocpacer.report;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Locale;

/** Quantities as people read them, in ASCII and the same in every locale. Sizes are binary. */
public final class Units {
  private static final String[] SIZES = {"B", "KB", "MB", "GB", "TB", "PB", "EB"};

  private Units() {}

  /** Such as {@code 640 MB} or {@code 1.5 GB}. */
  public static String bytes(double bytes) {
    double value = finite(bytes);
    int unit = 0;
    while (Math.abs(value) >= 1023.5 && unit < SIZES.length - 1) {
      value /= 1024;
      unit++;
    }
    return (unit == 0 ? Long.toString(Math.round(value)) : number(value)) + " " + SIZES[unit];
  }

  /** The same for a whole number. */
  public static String bytes(long bytes) {
    return bytes((double) bytes);
  }

  /** A dash for 0, which stands for a size that was not measured. */
  public static String bytesIfKnown(long bytes) {
    return bytes == 0 ? "-" : bytes(bytes);
  }

  /** Such as {@code 100 MB/s}. */
  public static String rate(double bytesPerSecond) {
    return bytes(bytesPerSecond) + "/s";
  }

  /** A rate that may be slow, such as {@code 20 MB/s} or {@code 35 MB/h}. */
  public static String growth(double bytesPerSecond) {
    return bytesPerSecond >= 100 << 10 ? rate(bytesPerSecond) : bytes(bytesPerSecond * 3600) + "/h";
  }

  /** A time of day with its date, such as {@code 2027-01-31T14:05:09Z}. */
  public static String clock(long epochMillis) {
    return Instant.ofEpochMilli(epochMillis).truncatedTo(ChronoUnit.SECONDS).toString();
  }

  /** Such as {@code 250 us}, {@code 12.5 s} or {@code 3 h 20 min}. */
  public static String millis(double millis) {
    double value = finite(millis);
    if (value > 0 && value < 0.9995) {
      return number(value * 1000) + " us";
    }
    if (value < 999.5) {
      return number(value) + " ms";
    }
    long seconds = Math.round(value / 1000);
    if (seconds < 120) {
      return number(value / 1000) + " s";
    }
    if (seconds < 3600) {
      return pair(seconds / 60, "min", seconds % 60, "s");
    }
    return seconds < 172_800
        ? pair(seconds / 3600, "h", seconds / 60 % 60, "min")
        : pair(seconds / 86_400, "d", seconds / 3600 % 24, "h");
  }

  /** The same for a whole number. */
  public static String millis(long millis) {
    return millis((double) millis);
  }

  /** Such as {@code 12,345}. */
  public static String count(long count) {
    return format("%,d", count);
  }

  /** A share from 0 to 1, such as {@code 12 %}. Only none and all read as 0 and 100. */
  public static String percent(double share) {
    double value = finite(share) * 100;
    if (value > 0 && value < 1) {
      return "<1 %";
    }
    return value > 99 && value < 100 ? ">99 %" : Math.round(value) + " %";
  }

  /** Such as {@code 1 wait} or {@code 2 waits}. */
  static String counted(long count, String noun) {
    return count(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Three significant digits from 1 up, two decimals below, and no trailing zeros. */
  static String number(double number) {
    double value = finite(number);
    double size = Math.abs(value);
    String text = format(size >= 100 ? "%.0f" : size >= 10 ? "%.1f" : "%.2f", value);
    return text.contains(".") ? text.replaceFirst("\\.?0+$", "") : text;
  }

  @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
  static String format(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values);
  }

  static double finite(double value) {
    return Double.isFinite(value) ? value : 0;
  }

  private static String pair(long large, String largeUnit, long small, String smallUnit) {
    return large + " " + largeUnit + (small == 0 ? "" : " " + small + " " + smallUnit);
  }
}
