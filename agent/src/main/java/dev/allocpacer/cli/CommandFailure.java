package dev.allocpacer.cli;

import dev.allocpacer.state.Reply;

/** Ends a command with one line that says what went wrong and what to do about it. */
final class CommandFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  CommandFailure(String message) {
    this(Reply.FAILED, message);
  }

  CommandFailure(String message, Throwable cause) {
    super(message, cause);
    this.status = Reply.FAILED;
  }

  CommandFailure(int status, String message) {
    super(message);
    this.status = status;
  }

  int status() {
    return status;
  }
}
