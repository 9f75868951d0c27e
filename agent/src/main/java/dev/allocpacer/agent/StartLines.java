package dev.allocpacer.agent;

import dev.allocpacer.log.Log;
import dev.allocpacer.log.Stderr;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Passes lines on to stderr, and keeps the first few for an operator who cannot see it. */
final class StartLines implements Consumer<String> {
  private static final int KEPT = 10;

  private final Stderr stderr;
  private final List<String> first = new ArrayList<>();

  StartLines(Stderr stderr) {
    this.stderr = stderr;
  }

  @Override
  public void accept(String line) {
    synchronized (first) {
      if (first.size() < KEPT) {
        first.add(line.substring(Log.PREFIX.length()));
      }
    }
    stderr.accept(line);
  }

  List<String> kept() {
    synchronized (first) {
      return List.copyOf(first);
    }
  }
}
