package dev.allocpacer.pacing.history;

import dev.allocpacer.log.Log;
import dev.allocpacer.rate.Reason;
import dev.allocpacer.rate.State;
import dev.allocpacer.rate.TaxSetup;
import dev.allocpacer.snapshot.Episode;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Carries the controller's news to a thread that may allocate, which logs it and keeps the
 * episodes. If that thread falls far behind, news is dropped rather than waited for.
 */
public final class Journal {
  private static final int CAPACITY = 64;
  private static final int EPISODES_KEPT = 100;

  private static final class Entry {
    final TaxSetup setup = new TaxSetup();
    long atMillis;

    /** Null for a set-up. */
    @Nullable Reason reason;
  }

  private final Log log;
  private final Runnable wakeReader;
  private final Entry[] ring = new Entry[CAPACITY];
  private final AtomicLong written = new AtomicLong();
  private final Deque<Episode> episodes = new ArrayDeque<>();
  private final Set<Reason> warned = new HashSet<>();
  private volatile long read;

  public Journal(Log log, Runnable wakeReader) {
    this.log = log;
    this.wakeReader = wakeReader;
    Arrays.setAll(ring, index -> new Entry());
  }

  /** Only the controller calls it. */
  public void post(long atMillis, @Nullable Reason reason, @Nullable TaxSetup setup) {
    long next = written.get();
    if (next - read < CAPACITY && (setup == null || log.shows(Log.Level.INFO))) {
      Entry entry = ring[(int) (next % CAPACITY)];
      entry.atMillis = atMillis;
      entry.reason = reason;
      if (setup != null) {
        entry.setup.copyFrom(setup);
      }
      written.set(next + 1);
      wakeReader.run();
    }
  }

  public synchronized void drain() {
    for (long next = read; next < written.get(); read = ++next) {
      Entry entry = ring[(int) (next % CAPACITY)];
      Reason reason = entry.reason;
      if (reason == null) {
        log.info(entry.setup.describe());
        continue;
      }
      add(new Episode(entry.atMillis, reason.state().label(), reason.phrase()));
      if (reason.state() != State.STOOD_DOWN) {
        log.info(reason.state() == State.PACING ? "pacing on: " + reason.phrase() : "pacing off");
      } else if (warned.add(reason)) {
        log.warn("standing down: " + reason.phrase());
      }
    }
  }

  public synchronized void add(Episode episode) {
    if (episodes.size() == EPISODES_KEPT) {
      episodes.removeFirst();
    }
    episodes.addLast(episode);
  }

  public synchronized List<Episode> episodes() {
    drain();
    return List.copyOf(episodes);
  }
}
