package dev.allocpacer.config;

import java.util.ArrayList;
import java.util.List;

/** Splits typed text, and takes off the spaces and quotes that people put around it. */
final class Tokens {
  /** Each opening quote has its closing one at the same index. Editors substitute curly ones. */
  private static final String OPENING = "\"'\u201c\u2018";

  private static final String CLOSING = "\"'\u201d\u2019";

  private Tokens() {}

  /**
   * Splits at any of the separators, except between quotes and at a comma between digits, which
   * belongs to a number. Blank parts are dropped.
   */
  static List<String> split(String text, String separators) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    int at = 0;
    while (at <= text.length()) {
      if (at == text.length() || separates(text, at, separators)) {
        String part = trim(text.substring(start, at));
        if (!part.isEmpty()) {
          parts.add(part);
        }
        start = at + 1;
      } else {
        at = Math.max(at, closingQuote(text, at));
      }
      at++;
    }
    return parts;
  }

  /** Trims, and removes one pair of quotes if it encloses the whole. */
  static String unquote(String text) {
    String trimmed = trim(text);
    int last = trimmed.length() - 1;
    return last > 0 && closingQuote(trimmed, 0) == last
        ? trim(trimmed.substring(1, last))
        : trimmed;
  }

  static boolean leavesQuoteOpen(String text) {
    return !text.isEmpty() && OPENING.indexOf(text.charAt(0)) >= 0 && closingQuote(text, 0) < 0;
  }

  /** Unlike {@link String#strip}, it also removes the no-break spaces of pasted text. */
  static String trim(String text) {
    int from = 0;
    int to = text.length();
    while (from < to && isSpace(text.charAt(from))) {
      from++;
    }
    while (to > from && isSpace(text.charAt(to - 1))) {
      to--;
    }
    return text.substring(from, to);
  }

  static boolean isSpace(char c) {
    return Character.isWhitespace(c) || Character.isSpaceChar(c);
  }

  private static boolean separates(String text, int at, String separators) {
    char c = text.charAt(at);
    boolean inNumber =
        c == ','
            && at > 0
            && at + 1 < text.length()
            && Character.isDigit(text.charAt(at - 1))
            && Character.isDigit(text.charAt(at + 1));
    return separators.indexOf(c) >= 0 && !inNumber;
  }

  /** Returns -1 unless a quote opens here. One inside a word is an apostrophe. */
  private static int closingQuote(String text, int at) {
    int kind = OPENING.indexOf(text.charAt(at));
    boolean beginsWord =
        at == 0 || isSpace(text.charAt(at - 1)) || "=,;".indexOf(text.charAt(at - 1)) >= 0;
    return kind >= 0 && beginsWord ? text.indexOf(CLOSING.charAt(kind), at + 1) : -1;
  }
}
