package dev.allocpacer.it.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A program with its settings.
 *
 * @param flags for its JVM; a later one overrides an earlier one
 */
record Workload(Program program, List<String> flags) {
  /** Reads {@code NAME[,SETTING…]}, a setting being {@code property=value} or a JVM flag. */
  static Workload parse(String text) {
    List<String> words = List.of(text.split(",", -1));
    List<String> flags = new ArrayList<>();
    for (String setting : words.subList(1, words.size())) {
      if (setting.startsWith("-")) {
        flags.add(setting);
      } else if (setting.matches("[\\w.-]+=.+")) {
        flags.add("-D" + setting);
      } else {
        throw new IllegalArgumentException("'" + setting + "' is not property=value or a JVM flag");
      }
    }
    return new Workload(Catalog.named(words.get(0)), flags);
  }

  /** Returns the workload as {@link #parse} reads it. */
  String label() {
    return flags.stream()
        .map(flag -> "," + flag.replaceFirst("^-D", ""))
        .reduce(program.name(), String::concat);
  }

  /** Returns this with more flags, which override its own. */
  Workload with(List<String> more) {
    return new Workload(program, Stream.concat(flags.stream(), more.stream()).toList());
  }

  boolean runsOn(Platform platform) {
    return platform.jdk().version() >= program.minJdk();
  }

  /** Returns the property whose name matches a pattern, or 0 if it is not set. */
  long number(String namePattern) {
    String value = last("-D(" + namePattern + ")=").orElse("0");
    if (!value.matches("\\d{1,9}")) {
      throw new IllegalArgumentException("'" + value + "' in " + label() + " is not a number");
    }
    return Long.parseLong(value);
  }

  /** Returns the rest of the last flag that begins with this pattern. */
  Optional<String> last(String prefixPattern) {
    return flags.stream()
        .filter(flag -> flag.matches(prefixPattern + ".*"))
        .map(flag -> flag.replaceFirst(prefixPattern, ""))
        .reduce((earlier, later) -> later);
  }
}
