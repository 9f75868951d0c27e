package dev.allocpacer.log;

import java.util.function.Consumer;

/** Writes single lines, each with the agent's prefix and with untrusted text escaped. */
public final class Log {
  /** From the quietest to the most talkative. */
  public enum Level {
    OFF,
    WARN,
    INFO,
    DEBUG;

    /** Returns the level for a value of the {@code log} option. */
    public static Level named(String name) {
      for (Level level : values()) {
        if (level.name().equalsIgnoreCase(name)) {
          return level;
        }
      }
      throw new IllegalArgumentException(name);
    }
  }

  public static final String PREFIX = "[allocpacer] ";

  private final Consumer<String> lines;
  private volatile Level level;

  public Log(Level level, Consumer<String> lines) {
    this.level = level;
    this.lines = lines;
  }

  public void setLevel(Level level) {
    this.level = level;
  }

  public boolean shows(Level wanted) {
    return level.compareTo(wanted) >= 0;
  }

  public void warn(String message) {
    write(Level.WARN, message);
  }

  public void info(String message) {
    write(Level.INFO, message);
  }

  public void debug(String message) {
    write(Level.DEBUG, message);
  }

  private void write(Level of, String message) {
    if (shows(of)) {
      lines.accept(PREFIX.concat(Text.printable(message)));
    }
  }
}
