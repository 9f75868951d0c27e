package dev.allocpacer.config;

import java.net.InetSocketAddress;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/**
 * One kind of value and how it is read. Options are read before {@code main}, where a lambda or a
 * class for each kind would cost start-up time, so the kinds are told apart by identity.
 */
final class Syntax {
  static final Syntax DURATION = new Syntax("DURATION", List.of());
  static final Syntax DELAY = new Syntax("DURATION", List.of());
  static final Syntax PERCENT = new Syntax("PERCENT", List.of());
  static final Syntax SHARE = new Syntax("N%", List.of());
  static final Syntax FACTOR = new Syntax("FACTOR", List.of());
  static final Syntax LIMITS = new Syntax("[GLOB:]RATE", List.of());
  static final Syntax COUNTS = new Syntax("GLOB:N", List.of());
  static final Syntax GLOBS = new Syntax("GLOB", List.of());
  static final Syntax ROUTES = new Syntax("GLOB", List.of());
  static final Syntax FILES = new Syntax("FILE", List.of());
  static final Syntax PATH = new Syntax("PATH", List.of());
  static final Syntax ADDRESS = new Syntax("[HOST:]PORT", List.of());
  static final Syntax SWITCH = choice("true", "false");

  private static final List<String> METHODS =
      List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS");

  private final String label;
  private final List<String> choices;

  private Syntax(String label, List<String> choices) {
    this.label = label;
    this.choices = choices;
  }

  static Syntax choice(String... choices) {
    return new Syntax(String.join("|", choices), List.of(choices));
  }

  String label() {
    return label;
  }

  boolean isList() {
    return this == LIMITS || this == COUNTS || this == GLOBS || this == ROUTES || this == FILES;
  }

  /** Whether {@code none}, or nothing at all, is a value. */
  boolean allowsNone() {
    return isList() || this == SHARE || this == PATH || this == ADDRESS;
  }

  /** Whether the word is another way to say {@code none}. In a glob it could be a name. */
  boolean takesAsNone(String word) {
    return this != GLOBS && (word.equalsIgnoreCase("off") || word.equalsIgnoreCase("false"));
  }

  /** Reads one value, or one item of a list. */
  Object read(String text) {
    if (this == DURATION) {
      return Quantity.parse(text, "500ms").duration();
    } else if (this == DELAY) {
      return Quantity.parse(text, "25ms").durationOrZero();
    } else if (this == PERCENT) {
      return Quantity.parse(text, "10").within(0, 100, "%");
    } else if (this == SHARE) {
      return Quantity.parse(text, "10%").share();
    } else if (this == FACTOR) {
      return Quantity.parse(text, "1.1").within(1, 100, "x");
    } else if (this == LIMITS) {
      return limit(text);
    } else if (this == COUNTS) {
      return concurrency(text);
    } else if (this == GLOBS) {
      return glob(text);
    } else if (this == ROUTES) {
      return routes(text);
    } else if (this == FILES) {
      return report(text);
    } else if (this == PATH) {
      return path(text);
    } else if (this == ADDRESS) {
      return address(text);
    }
    return chosen(text.toLowerCase(Locale.ROOT));
  }

  private String chosen(String word) {
    if (choices.contains(word)) {
      return word;
    } else if (this == SWITCH && List.of("yes", "on", "1").contains(word)) {
      return "true";
    } else if (this == SWITCH && List.of("no", "off", "0").contains(word)) {
      return "false";
    }
    String nearest = Spelling.nearest(word, choices);
    String guess = Spelling.resembles(word, nearest) ? "did you mean " + nearest + "? It" : "it";
    throw new BadOptionException(guess + " takes " + String.join(", ", choices));
  }

  private static Limit limit(String text) {
    int colon = text.lastIndexOf(':');
    Glob names = glob(colon < 0 ? "*" : Tokens.unquote(text.substring(0, colon)));
    Quantity rate = Quantity.parse(Tokens.unquote(text.substring(colon + 1)), "batch-*:100MB/s");
    return new Limit(names, rate.bytesPerSecond());
  }

  private static Concurrency concurrency(String text) {
    String example = "GET /export*:2";
    int colon = text.lastIndexOf(':');
    if (colon < 0) {
      throw new BadOptionException("it takes a name and a number; write it like " + example);
    }
    Glob names = glob(Tokens.unquote(text.substring(0, colon)));
    Quantity tasks = Quantity.parse(Tokens.unquote(text.substring(colon + 1)), example);
    if (!tasks.unit().isEmpty() || tasks.number() < 1 || tasks.number() != (int) tasks.number()) {
      throw new BadOptionException("the number of tasks must be a whole number from 1 up");
    }
    return new Concurrency(names, (int) tasks.number());
  }

  private static Glob glob(String text) {
    if (text.isEmpty()) {
      throw new BadOptionException("the name is missing; * matches every name");
    }
    int slash = text.indexOf('/');
    String method = Tokens.trim(text.substring(0, Math.max(0, slash))).toUpperCase(Locale.ROOT);
    boolean route = METHODS.contains(method) && Tokens.isSpace(text.charAt(slash - 1));
    return new Glob(route ? method + " " + text.substring(slash) : text);
  }

  /** Taken as a name, a word for "yes" would match nothing, and nobody would notice. */
  private static Glob routes(String text) {
    if (List.of("true", "yes", "on", "1", "all").contains(text.toLowerCase(Locale.ROOT))) {
      throw new BadOptionException("it takes names, such as GET /export; * matches every name");
    }
    return glob(text);
  }

  private static String report(String text) {
    if (text.equalsIgnoreCase("stdout")) {
      throw new BadOptionException("the agent never writes to stdout; did you mean stderr?");
    }
    return text.equalsIgnoreCase("stderr") ? "stderr" : path(text).toString();
  }

  /** No shell expands a tilde in the middle of an argument, so it is done here. */
  private static Path path(String text) {
    try {
      return text.startsWith("~/")
          ? Path.of(System.getProperty("user.home"), text.substring(2))
          : Path.of(text);
    } catch (InvalidPathException e) {
      throw new BadOptionException("it is no valid path here (" + e.getReason() + ")");
    }
  }

  /** Left unresolved: a name look-up can take seconds. */
  private static InetSocketAddress address(String text) {
    int colon = text.lastIndexOf(':');
    String host = colon < 0 ? "" : Tokens.trim(text.substring(0, colon));
    if (host.startsWith("[") && host.endsWith("]")) {
      host = host.substring(1, host.length() - 1);
    } else if (host.contains(":") || host.contains("/")) {
      throw new BadOptionException("write it like 9464, 0.0.0.0:9464 or [::1]:9464");
    }
    try {
      return InetSocketAddress.createUnresolved(
          host.isEmpty() ? "127.0.0.1" : host,
          Integer.parseInt(Tokens.trim(text.substring(colon + 1))));
    } catch (IllegalArgumentException e) {
      throw new BadOptionException("it needs a port up to 65535, as in 9464 or 0.0.0.0:9464");
    }
  }
}
