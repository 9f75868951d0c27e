package dev.allocpacer.config;

/** An option that cannot be used. The message is one line that names it and says what to write. */
public final class BadOptionException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  BadOptionException(String message) {
    super(message);
  }
}
