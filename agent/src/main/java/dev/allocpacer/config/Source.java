package dev.allocpacer.config;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The checked values that one source gives. An empty list stands for {@code none}. */
final class Source {
  private static final int SHOWN_CHARS = 200;

  private final Map<Option, List<Object>> values = new HashMap<>();
  private final String origin;

  /**
   * Begins an empty source.
   *
   * @param origin follows an option in a message, such as " in pacer.properties"
   */
  Source(String origin) {
    this.origin = origin;
  }

  Map<Option, List<Object>> values() {
    return values;
  }

  /** Adds {@code key=value,...}. */
  void addArguments(String arguments) {
    Option previous = null;
    for (String part : Tokens.split(Tokens.unquote(arguments), ",")) {
      String argument = Tokens.unquote(part);
      int equals = argument.indexOf('=');
      if (equals >= 0) {
        previous = add(Tokens.trim(argument.substring(0, equals)), argument.substring(equals + 1));
      } else if (previous != null && previous.isList() && Option.find(argument) == null) {
        throw bad(
            argument, "it is not key=value; separate the items of " + previous.key() + " by ;");
      } else {
        throw bad(argument, "it is not key=value; did you mean " + nearestArgument(argument) + "?");
      }
    }
  }

  /** Adds one value: to those before it for a list, in their place otherwise. */
  Option add(String key, String typed) {
    Option option = Option.find(key);
    if (option == null) {
      throw bad(key + "=" + typed, "no such option; did you mean " + Option.nearestKey(key) + "?");
    }
    List<Object> read = values.get(option);
    if (read == null || !option.isList()) {
      read = new ArrayList<>();
      values.put(option, read);
    }
    try {
      List<String> items = items(option, typed);
      for (String item : items.isEmpty() ? List.of("") : items) {
        boolean none =
            item.isEmpty() || item.equalsIgnoreCase("none") || option.syntax().takesAsNone(item);
        if (!none || !option.syntax().allowsNone()) {
          read.add(readItem(option, item));
        }
      }
    } catch (BadOptionException e) {
      throw bad(key + "=" + typed, String.valueOf(e.getMessage()));
    }
    return option;
  }

  BadOptionException bad(String typed, String cause) {
    String shown = typed.length() > SHOWN_CHARS ? typed.substring(0, SHOWN_CHARS) + "..." : typed;
    return new BadOptionException("bad option " + shown + origin + ": " + cause);
  }

  private static List<String> items(Option option, String typed) {
    String value = Tokens.trim(typed);
    if (!option.isList()) {
      boolean trailing = value.endsWith(",") || value.endsWith(";");
      return List.of(Tokens.unquote(trailing ? value.substring(0, value.length() - 1) : value));
    }
    List<String> items = new ArrayList<>();
    for (String part : Tokens.split(value, ";,")) {
      items.addAll(Tokens.split(Tokens.unquote(part), ";"));
    }
    return items;
  }

  private static Object readItem(Option option, String item) {
    if (item.isEmpty()) {
      throw new BadOptionException("it has no value; it takes " + option.valueLabel());
    }
    if (Tokens.leavesQuoteOpen(item)) {
      throw new BadOptionException("a quote is not closed");
    }
    rejectSwallowedOption(item);
    return option.syntax().read(item);
  }

  /** Globs and paths take any text, so {@code protect=a mode=observe} would pass unnoticed. */
  private static void rejectSwallowedOption(String item) {
    for (int equals = item.indexOf('='); equals >= 0; equals = item.indexOf('=', equals + 1)) {
      int start = equals;
      while (start > 0 && " \t;,=".indexOf(item.charAt(start - 1)) < 0) {
        start--;
      }
      Option swallowed = Option.find(item.substring(start, equals));
      if (swallowed != null) {
        throw new BadOptionException(
            "it runs into "
                + swallowed.key()
                + "; separate options by commas, or by lines in a file");
      }
    }
  }

  private static String nearestArgument(String word) {
    for (Option option : Option.values()) {
      if (List.of(option.valueLabel().split("\\|", -1)).contains(word)) {
        return option.key() + "=" + word;
      }
    }
    String key = Option.nearestKey(word.split("[: ]", 2)[0]);
    Option option = Option.find(key);
    return option == null ? key : key + "=" + option.valueLabel();
  }
}
