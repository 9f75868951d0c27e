package dev.allocpacer.cli;

import java.io.Console;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.ProcessBuilder.Redirect;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A full-screen view. The terminal is put back as it was, after Ctrl-C too. */
final class Terminal implements AutoCloseable {
  private static final String ENTER = "\033[?1049h\033[?25l\033[?7l";
  private static final String LEAVE = "\033[?7h\033[?25h\033[?1049l";
  private static final String HOME = "\033[H";
  private static final String CLEAR_LINE = "\033[2K";
  private static final String CLEAR_BELOW = "\033[J";
  private static final int USUAL_ROWS = 24;
  private static final long KEY_POLL_NANOS = 50_000_000;

  private final PrintWriter out;
  private final String savedModes = stty("-g");
  private boolean closed;

  /** Wrapping is turned off, so that the terminal itself cuts long lines, in any script. */
  Terminal(PrintWriter out) {
    this.out = out;
    Runtime.getRuntime().addShutdownHook(new Thread(this::close));
    stty("-icanon", "-echo");
    out.print(ENTER);
  }

  /** Whether a person is watching: stdin and stdout are a terminal that can move its cursor. */
  static boolean isPresent() {
    @SuppressWarnings("SystemConsoleNull")
    Console console = System.console();
    if (console == null || "dumb".equals(System.getenv("TERM"))) {
      return false;
    }
    try {
      return (Boolean) Console.class.getMethod("isTerminal").invoke(console);
    } catch (ReflectiveOperationException before22) {
      return true;
    }
  }

  int rows() {
    String rows = stty("size").split(" ", -1)[0];
    return rows.matches("[1-9]\\d{0,3}") ? Integer.parseInt(rows) : USUAL_ROWS;
  }

  synchronized void draw(List<String> lines) {
    if (!closed) {
      out.print(HOME + CLEAR_LINE + String.join("\n" + CLEAR_LINE, lines) + CLEAR_BELOW);
      out.flush();
    }
  }

  /** Waits, and returns early and true if q is pressed. */
  boolean awaitQuit(Duration wait) {
    long deadline = System.nanoTime() + wait.toNanos();
    try {
      while (System.nanoTime() - deadline < 0) {
        if (System.in.available() == 0) {
          LockSupport.parkNanos(KEY_POLL_NANOS);
        } else if (Character.toLowerCase(System.in.read()) == 'q') {
          return true;
        }
      }
      return false;
    } catch (IOException hungUp) {
      return true;
    }
  }

  @Override
  public synchronized void close() {
    if (!closed) {
      closed = true;
      out.print(LEAVE);
      out.flush();
      stty(savedModes);
    }
  }

  /** Returns nothing where there is no stty; q then needs Enter. */
  private static String stty(String... arguments) {
    List<String> command = new ArrayList<>(List.of("stty"));
    command.addAll(List.of(arguments));
    try {
      Process process =
          new ProcessBuilder(command)
              .redirectInput(Redirect.INHERIT)
              .redirectError(Redirect.DISCARD)
              .start();
      return new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
    } catch (IOException absent) {
      return "";
    }
  }
}
