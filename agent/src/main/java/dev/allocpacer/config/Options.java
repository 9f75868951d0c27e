package dev.allocpacer.config;

import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * The options that were given, merged from their sources. Every method that reads text throws
 * {@link BadOptionException} if it cannot be used.
 */
public final class Options {
  private static final String PROPERTY_PREFIX = "allocpacer.";
  private static final String VARIABLE_PREFIX = "ALLOCPACER_";

  private final Map<Option, List<Object>> given;
  private final List<String> unknownVariables;

  private Options(Map<Option, List<Object>> given, List<String> unknownVariables) {
    this.given = given;
    this.unknownVariables = unknownVariables;
  }

  /** Reads agent arguments and the file that they name. */
  public static Options parse(String arguments) {
    return read(arguments, new Properties(), Map.of());
  }

  /** Makes agent arguments of a command's words. The space keeps a comma out of any number. */
  public static String join(List<String> words) {
    return String.join(", ", words);
  }

  /** Checks agent arguments meant for another process, whose files may not be visible here. */
  public static void check(String arguments) {
    new Source("").addArguments(arguments);
  }

  /** Reads all four sources. The highest that sets an option wins whole. */
  public static Options read(
      String arguments, Properties properties, Map<String, String> environment) {
    Source fromArguments = new Source("");
    fromArguments.addArguments(arguments);

    Source fromProperties = new Source(" among the system properties");
    for (String name : withPrefix(properties.stringPropertyNames(), PROPERTY_PREFIX)) {
      fromProperties.add(name, properties.getProperty(name, ""));
    }

    Source fromEnvironment = new Source(" in the environment");
    List<String> unknown = new ArrayList<>();
    for (String name : withPrefix(environment.keySet(), VARIABLE_PREFIX)) {
      String value = environment.getOrDefault(name, "");
      if (Option.find(name) == null) {
        unknown.add(name);
      } else if (!value.isBlank()) {
        // Deployment templates leave a variable empty to mean that it is not set.
        fromEnvironment.add(name, value);
      }
    }

    Map<Option, List<Object>> given = new HashMap<>(fromEnvironment.values());
    given.putAll(fromProperties.values());
    given.putAll(fromArguments.values());
    for (Object file : given.getOrDefault(Option.CONFIG, List.of())) {
      for (Map.Entry<Option, List<Object>> entry :
          ConfigFile.read((Path) file).values().entrySet()) {
        given.putIfAbsent(entry.getKey(), entry.getValue());
      }
    }
    return new Options(given, unknown);
  }

  /** Returns these options with some {@code key=value} changes, each of which must be settable. */
  public Options with(List<String> changes) {
    Source source = new Source("");
    for (String change : changes) {
      source.addArguments(change);
    }
    for (Option option : source.values().keySet()) {
      if (!option.isSettable()) {
        throw source.bad(
            option.key(), "it cannot change while the agent runs; detach, then attach with it");
      }
    }
    Map<Option, List<Object>> changed = new HashMap<>(given);
    changed.putAll(source.values());
    return new Options(changed, unknownVariables);
  }

  /** Returns one line about the variables that have our prefix but name no option, if any do. */
  public @Nullable String warning() {
    if (unknownVariables.isEmpty()) {
      return null;
    }
    List<String> named = new ArrayList<>();
    for (String name : unknownVariables) {
      String nearest = Option.nearestKey(name).toUpperCase(Locale.ROOT).replace('-', '_');
      named.add(name + " (did you mean " + VARIABLE_PREFIX + nearest + "?)");
    }
    return "ignoring unknown environment variable " + String.join(", ", named);
  }

  public Settings settings() {
    boolean shenandoah = one(Option.POLICY, String.class).equals("shenandoah");
    Duration maxDelay = optional(Option.MAX_DELAY, Duration.class);
    Double overhead = optional(Option.MAX_GC_OVERHEAD, Double.class);
    return new Settings(
        switch (one(Option.MODE, String.class)) {
          case "observe" -> Mode.OBSERVE;
          case "off" -> Mode.OFF;
          default -> Mode.PACE;
        },
        shenandoah ? PolicyName.SHENANDOAH : PolicyName.ADAPTIVE,
        maxDelay != null ? maxDelay : Duration.ofMillis(shenandoah ? 10 : 500),
        one(Option.MAX_QUEUE_TIME, Duration.class),
        one(Option.STEER_GC, String.class).equals("true"),
        one(Option.TOLERANCE, Duration.class),
        all(Option.SHED, Glob.class),
        all(Option.ABORT, Glob.class),
        all(Option.MAX_CONCURRENT, Concurrency.class),
        one(Option.SHENANDOAH_CYCLE_SLACK, Double.class),
        one(Option.SHENANDOAH_IDLE_SLACK, Double.class),
        one(Option.SHENANDOAH_SURCHARGE, Double.class),
        all(Option.LIMIT, Limit.class),
        all(Option.PROTECT, Glob.class),
        overhead != null ? overhead : 0,
        all(Option.INCLUDE, Glob.class),
        all(Option.EXCLUDE, Glob.class),
        all(Option.REPORT, String.class),
        one(Option.PHASES, String.class).equals("detailed"),
        optional(Option.PROMETHEUS, InetSocketAddress.class),
        one(Option.JMX, String.class).equals("true"),
        given.containsKey(Option.STATE_DIR)
            ? optional(Option.STATE_DIR, Path.class)
            : defaultStateDir(),
        one(Option.LOG, String.class),
        switch (one(Option.ON_SPIRAL, String.class)) {
          case "exit" -> OnSpiral.EXIT;
          case "dump" -> OnSpiral.DUMP;
          default -> OnSpiral.LOG;
        },
        one(Option.SPIRAL_TIME, Duration.class));
  }

  private static Path defaultStateDir() {
    StringBuilder name = new StringBuilder("allocpacer-");
    for (char c : System.getProperty("user.name", "").toCharArray()) {
      name.append(c < 128 && (Character.isLetterOrDigit(c) || c == '-' || c == '.') ? c : '_');
    }
    return Path.of(System.getProperty("java.io.tmpdir"), name.toString());
  }

  private <T> T one(Option option, Class<T> type) {
    return Objects.requireNonNull(optional(option, type));
  }

  private <T> @Nullable T optional(Option option, Class<T> type) {
    List<T> values = all(option, type);
    return values.isEmpty() ? null : values.get(0);
  }

  private <T> List<T> all(Option option, Class<T> type) {
    List<Object> values = given.get(option);
    if (values == null) {
      String fallback = option.defaultValue();
      boolean none = fallback == null || fallback.equals("none");
      values = none ? List.of() : List.of(option.syntax().read(Objects.requireNonNull(fallback)));
    }
    List<T> typed = new ArrayList<>();
    for (Object value : values) {
      typed.add(type.cast(value));
    }
    return List.copyOf(typed);
  }

  /** Sorted, so that two spellings of one option always resolve the same way. */
  private static Iterable<String> withPrefix(Iterable<String> names, String prefix) {
    TreeSet<String> matching = new TreeSet<>();
    for (String name : names) {
      if (name.regionMatches(true, 0, prefix, 0, prefix.length())) {
        matching.add(name);
      }
    }
    return matching;
  }
}
