package dev.allocpacer.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Every option. Parsing, validation, the help and the reference page all read this declaration. */
public enum Option {
  MODE(
      Syntax.choice("pace", "observe", "off"),
      "pace",
      "`observe` works out and reports the waits but never waits; `off` does nothing"),
  POLICY(
      Syntax.choice("adaptive", "shenandoah"),
      "adaptive",
      "What decides how much may be allocated"),
  MAX_DELAY(
      Syntax.DURATION,
      null,
      "The longest wait at one allocation; unpaid debt carries over to the next. By default"
          + " 500ms, or 10ms under `policy=shenandoah`"),
  MAX_QUEUE_TIME(
      Syntax.DURATION,
      "30s",
      "The longest that a heavy task waits while the queue stands still. The oldest then goes on."
          + " For `shed`, the longest wait in all"),
  MAX_CONCURRENT(
      Syntax.COUNTS,
      "none",
      "At most this many heavy tasks of the routes, scopes or pools that match run at once, whatever the"
          + " heap's state. Light ones neither count nor wait"),
  STEER_GC(
      Syntax.SWITCH,
      "true",
      "Whether the agent may ask the collector for collections, by `System.gc()` or a manageable flag"),
  TOLERANCE(
      Syntax.DELAY,
      "25ms",
      "A delay of light work up to this long is not worth any heavy throughput. With `0ms` the"
          + " agent paces whenever the collector would fall behind"),
  SHED(
      Syntax.ROUTES,
      "none",
      "Routes whose heavy requests are refused with 503, not queued past `max-queue-time` or into"
          + " the last free threads of their pool"),
  ABORT(
      Syntax.ROUTES,
      "none",
      "Routes, scopes or threads whose task is ended with an `OutOfMemoryError` when it alone would"
          + " exhaust the heap"),
  SHENANDOAH_CYCLE_SLACK(
      Syntax.PERCENT,
      "10",
      "Share of the free space that the `shenandoah` policy leaves untaxed during a cycle"),
  SHENANDOAH_IDLE_SLACK(
      Syntax.PERCENT,
      "2",
      "Share of the heap that the `shenandoah` policy leaves untaxed between cycles"),
  SHENANDOAH_SURCHARGE(Syntax.FACTOR, "1.1", "What the `shenandoah` policy multiplies its tax by"),
  LIMIT(
      Syntax.LIMITS,
      "none",
      "A fixed cap shared by the routes, threads, pools or scopes that match, whatever the heap's state. Bursts"
          + " of up to 100 ms of the rate pass, and every matching limit applies"),
  PROTECT(
      Syntax.GLOBS,
      "none",
      "Routes, threads, pools or scopes that never wait. It beats `limit`, and `limit` beats the policy's floor"),
  MAX_GC_OVERHEAD(
      Syntax.SHARE, "none", "Share of wall time in pauses above which heavy allocators wait"),
  ON_SPIRAL(
      Syntax.choice("log", "exit", "dump"),
      "log",
      "What to do when the JVM does little but collect. `exit` also reports and ends it with code 3;"
          + " `dump` also writes a heap dump where `-XX:HeapDumpPath` says"),
  SPIRAL_TIME(
      Syntax.DURATION,
      "30s",
      "How much pause time makes a spiral. Running time pays it off five times as fast"),
  LOG(
      Syntax.choice("off", "warn", "info", "debug"),
      "warn",
      "What goes to stderr; `info` adds phase changes and pacing going on and off"),
  INCLUDE(Syntax.GLOBS, null, "Dotted names of the classes to rewrite. By default all"),
  EXCLUDE(Syntax.GLOBS, "none", "Dotted names of classes to leave as they are"),
  REPORT(
      Syntax.FILES,
      "stderr",
      "Where the report goes at exit or detach: `stderr`, `none` or a file. `.json` and `.html`"
          + " choose those formats; `%p` is the pid and `%t` the start time, as in `-Xlog`"),
  PHASES(
      Syntax.choice("basic", "detailed"),
      "basic",
      "`basic` reads the management beans; `detailed` adds Flight Recorder's sub-phases and"
          + " workers"),
  PROMETHEUS(Syntax.ADDRESS, "none", "Serves `/metrics`; the host defaults to loopback"),
  JMX(Syntax.SWITCH, "false", "Registers `dev.allocpacer:type=Pacer`"),
  STATE_DIR(
      Syntax.PATH,
      null,
      "The folder for the state file, or `none`. By default `allocpacer-USER` under the temporary"
          + " directory"),
  CONFIG(Syntax.PATH, "none", "A properties file with these keys, in UTF-8 and at most 1 MB");

  private static final String PREFIX = "allocpacer";

  @SuppressWarnings("ImmutableEnumChecker") // Syntax has only final, unmodifiable fields.
  private final Syntax syntax;

  private final @Nullable String defaultValue;
  private final String meaning;

  Option(Syntax syntax, @Nullable String defaultValue, String meaning) {
    this.syntax = syntax;
    this.defaultValue = defaultValue;
    this.meaning = meaning;
  }

  /** Returns the name as documented, such as {@code max-delay}. */
  public String key() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns the shape of a value, such as {@code [GLOB:]RATE}. */
  public String valueLabel() {
    return syntax.label();
  }

  /** Returns null where the default is worked out; the meaning then says how. */
  public @Nullable String defaultValue() {
    return defaultValue;
  }

  /** Returns a description, with code between backticks. */
  public String meaning() {
    return meaning;
  }

  public boolean isList() {
    return syntax.isList();
  }

  /** Whether it can be changed while the agent runs: those declared up to {@code log} can. */
  public boolean isSettable() {
    return compareTo(LOG) <= 0;
  }

  Syntax syntax() {
    return syntax;
  }

  /** Finds an option whatever the letter case and word separators, with or without our prefix. */
  static @Nullable Option find(String typed) {
    String wanted = bare(typed);
    for (Option option : values()) {
      if (Spelling.fold(option.name()).equals(wanted)) {
        return option;
      }
    }
    return null;
  }

  static String nearestKey(String typed) {
    List<String> keys = new ArrayList<>();
    for (Option option : values()) {
      keys.add(option.key());
    }
    return Spelling.nearest(bare(typed), keys);
  }

  private static String bare(String typed) {
    String folded = Spelling.fold(typed);
    return folded.startsWith(PREFIX) ? folded.substring(PREFIX.length()) : folded;
  }
}
