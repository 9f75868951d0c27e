package dev.allocpacer.gc.events;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.log.Faults;
import dev.allocpacer.log.Log;
import dev.allocpacer.snapshot.Trouble;
import dev.allocpacer.timing.PhaseRecorder;
import java.lang.instrument.Instrumentation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Feeds the phase recorder and counts the collector's trouble. The beans always tell of trouble,
 * because they do so sooner; while Flight Recorder runs, it times the pauses in their place.
 */
public final class GcEvents {
  private final boolean detailed;
  private final Log log;
  private final Adapter adapter;
  private final PhaseTable table;
  private final Setbacks setbacks;
  private final BeanLedger ledger;
  private final HeapErrors heapErrors;
  private volatile @Nullable BeanFeed beans;
  private @Nullable FlightStream flight;
  private volatile boolean listened;
  private volatile boolean streamed;
  private volatile boolean streamEndedEarly;
  private volatile boolean faulted;
  private volatile boolean stopped;
  private volatile String fallBack = "";

  /**
   * Prepares to listen.
   *
   * @param onTrouble runs for each stalled cycle, degenerated or full collection and evacuation
   *     failure that allocation caused; it must not block
   */
  public GcEvents(
      Instrumentation instrumentation,
      Collector collector,
      boolean detailed,
      PhaseRecorder recorder,
      Log log,
      Runnable onTrouble) {
    this.detailed = detailed;
    this.log = log;
    heapErrors = new HeapErrors(instrumentation);
    adapter = Adapter.of(collector);
    table = new PhaseTable(recorder);
    setbacks = new Setbacks(adapter.setbacks(), onTrouble);
    ledger = new BeanLedger(adapter, table, setbacks, recorder::collectionEnded);
  }

  /** Subscribes. With detailed phases it returns once Flight Recorder runs, in about a second. */
  public synchronized void start() {
    if (stopped || listened) {
      return;
    }
    try {
      BeanFeed earlier = beans;
      if (earlier != null) {
        // The heap filled during an earlier call.
        earlier.unsubscribe();
      }
      BeanFeed feed =
          new BeanFeed(ledger, bean -> !detailed && adapter.mayGoUnheard(bean), this::fault);
      beans = feed;
      feed.start();
      listened = true;
      if (detailed) {
        startFlightRecorder(feed);
      }
    } catch (RuntimeException | LinkageError e) {
      if (Faults.isFullHeap(e)) {
        throw e;
      }
      log.warn("cannot listen to the collector, so its phases are left out: " + e);
    }
  }

  private void startFlightRecorder(BeanFeed feed) {
    if (ModuleLayer.boot().findModule("jdk.jfr").isEmpty()) {
      fallBack("this JVM lacks the jdk.jfr module");
      return;
    }
    try {
      RecordedCollections collections = new RecordedCollections(table, adapter, this::fault);
      flight = new FlightStream(collections, setbacks, this::fault);
      flight.start(
          () -> {
            ledger.handOver(feed.counts());
            streamed = true;
          },
          () -> streamEnded(feed));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (ExecutionException e) {
      fallBack("Flight Recorder did not start (" + e.getCause() + ")");
    } catch (TimeoutException | RuntimeException | LinkageError | InternalError e) {
      fallBack("Flight Recorder did not start (" + e + ")");
    }
  }

  private void fallBack(String reason) {
    fallBack = "phases=detailed falls back to basic: " + reason;
    log.warn(fallBack);
  }

  private void streamEnded(BeanFeed feed) {
    ledger.takeBack(feed.counts());
    // At exit Flight Recorder's own hook may get there first, which is no news to the reader.
    streamEndedEarly = !stopped && !FlightStream.isShutdownHook();
  }

  private void fault(Throwable fault) {
    if (!faulted) {
      faulted = true;
      // Not a warning: the usual cause is a full heap, and the report's notes tell of the gap.
      if (log.shows(Log.Level.DEBUG)) {
        log.debug("a collection was not recorded in full: " + fault);
      }
    }
  }

  /** Records what is still in flight and unsubscribes. It takes at most five seconds. */
  public synchronized void stop() {
    if (stopped) {
      return;
    }
    stopped = true;
    try {
      try {
        if (flight != null) {
          flight.stop();
        }
      } finally {
        BeanFeed feed = beans;
        if (feed != null) {
          feed.stop();
          countErrors(feed, true);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException | LinkageError | InternalError e) {
      fault(e);
    }
  }

  /** Returns how often the collector has fallen behind since {@link #start}. */
  public Trouble trouble() {
    BeanFeed feed = beans;
    if (!listened || feed == null) {
      return Trouble.UNTOLD;
    }
    if (!stopped) {
      feed.poll();
      countErrors(feed, false);
    }
    return setbacks.trouble(streamed, heapErrors.count());
  }

  /** A JVM that has run out of heap has had none for its notifications either. */
  private void countErrors(BeanFeed feed, boolean last) {
    Map<String, Long> counts = feed.counts();
    counts.forEach(ledger::followSpiral);
    long collections = 0;
    for (long count : counts.values()) {
      collections += count;
    }
    if (heapErrors.update(collections, last)) {
      counts.forEach(ledger::giveUpOn);
    }
  }

  /** Returns sentences on what the phases and the counts leave out. */
  public List<String> notes() {
    if (!listened) {
      return List.of("The agent was not listening to the collector, so its phases are left out.");
    }
    List<String> notes = new ArrayList<>();
    if (!fallBack.isEmpty()) {
      notes.add("The option " + fallBack + ".");
    }
    if (streamed) {
      notes.add(
          "A gross (G) time is the span of the pause's safepoint, which comes out below HotSpot's"
              + " own figure. Phases that Flight Recorder does not tell of are left out.");
    } else {
      notes.add("The beans time in whole milliseconds, so most short pauses count as 0.");
      notes.addAll(adapter.basicNotes());
    }
    long unannounced = ledger.unannounced();
    if (unannounced > 0) {
      notes.add(
          "Collections that ended while the agent was not listening: "
              + unannounced
              + ". The phases' counts and totals include them; percentiles do not."
              + " It stops listening to routine collections while over 40 come a second.");
    }
    if (streamEndedEarly) {
      notes.add("The Flight Recorder recording was stopped, so later phases are basic.");
    }
    if (faulted) {
      notes.add("At least one collection was not recorded in full; log=debug tells why.");
    }
    return notes;
  }
}
