package dev.allocpacer.it.bench;

import org.jspecify.annotations.Nullable;

/**
 * An agent that does nothing. As a yardstick, it shows what the JVM charges for having any agent
 * that may rewrite classes.
 */
public final class EmptyAgent {
  private EmptyAgent() {}

  /** The JVM calls this before {@code main}. */
  public static void premain(@Nullable String options) {
    // The cost under test is the JVM's own.
  }
}
