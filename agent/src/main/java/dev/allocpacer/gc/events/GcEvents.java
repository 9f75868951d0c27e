package dev.allocpacer.gc.events;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.PlatformBeans;
import dev.allocpacer.log.Faults;
import dev.allocpacer.log.Log;
import dev.allocpacer.snapshot.Trouble;
import dev.allocpacer.timing.PhaseRecorder;
import java.lang.instrument.Instrumentation;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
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
  /** An old generation this full can set a full collection off, with the young one's survivors. */
  private static final double FULL_SHARE = 2.0 / 3;

  private final boolean detailed;
  private final boolean concurrent;
  private final Log log;
  private final Adapter adapter;
  private final PhaseTable table;
  private final Setbacks setbacks;
  private final BeanLedger ledger;
  private final HeapErrors heapErrors;
  private volatile @Nullable BeanFeed beans;
  private volatile @Nullable NotificationSwitch notifications;
  private @Nullable FlightStream flight;
  private volatile boolean listened;
  private volatile long earlierFull;
  private boolean recorderTried;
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
    concurrent = collector.isConcurrent();
    this.log = log;
    heapErrors = new HeapErrors(instrumentation);
    adapter = Adapter.of(collector);
    table = new PhaseTable(recorder);
    setbacks = new Setbacks(adapter.setbacks(), onTrouble);
    ledger = new BeanLedger(adapter, table, setbacks, recorder::collectionEnded);
  }

  /** Subscribes to the beans. */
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
      Map<String, Long> before = feed.counts();
      feed.start();
      notifications = new NotificationSwitch(feed);
      countEarlierLife(before);
      listened = true;
    } catch (RuntimeException | LinkageError e) {
      if (Faults.isFullHeap(e)) {
        throw e;
      }
      log.warn("cannot listen to the collector, so its phases are left out: " + e);
    }
  }

  /**
   * Initialises the JDK's classes for notifications. The first one would do that, perhaps in a heap
   * so full that they fail for good. It settles {@code java.util.Arrays.useLegacyMergeSort}.
   */
  public static void prepareNotifications() {
    try {
      Class.forName("com.sun.management.internal.GcInfoCompositeData");
      Class.forName("com.sun.management.internal.GarbageCollectionNotifInfoCompositeData");
    } catch (ClassNotFoundException changed) {
      // Another JDK has other classes for this.
    }
  }

  /**
   * Counts the full collections from before the agent. Their causes are lost, so they count as
   * setbacks only if the old generation has ever been nearly full.
   */
  private void countEarlierLife(Map<String, Long> counts) {
    long full = 0;
    boolean collected = false;
    for (Map.Entry<String, Long> bean : counts.entrySet()) {
      if (adapter.setbackOf(new Notice(bean.getKey(), "", "", 0, false)) == Setback.FULL) {
        full += bean.getValue();
      }
      collected |= bean.getValue() > 0;
    }
    // Other collectors make a full collection before every OutOfMemoryError.
    if (full > 0 || (collected && concurrent)) {
      heapErrors.includeEarlier();
    }
    if (full > 0 && oldGenerationWasFull()) {
      setbacks.addMissed(Setback.FULL, full);
      earlierFull = full;
    }
  }

  private static boolean oldGenerationWasFull() {
    for (MemoryPoolMXBean pool : PlatformBeans.pools()) {
      if (pool.getName().contains("Old") || pool.getName().contains("Tenured")) {
        MemoryUsage peak = pool.getPeakUsage();
        return peak.getUsed() >= FULL_SHARE * peak.getMax();
      }
    }
    return false;
  }

  /**
   * With detailed phases, returns once Flight Recorder runs, in about a second. It makes the JDK
   * read several system properties for good, so call this after {@code main} has had time to set
   * them. The beans time the pauses until then.
   */
  public synchronized void startFlightRecorder() {
    BeanFeed feed = beans;
    if (!detailed || stopped || !listened || feed == null || recorderTried) {
      return;
    }
    recorderTried = true;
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

  /** Stops or resumes the notifications, without allocating. The beans' totals fill the gap. */
  public void noteHeapFull(boolean full) {
    NotificationSwitch known = notifications;
    if (known != null) {
      known.turnOff(full);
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
          // A listener that the application has added meanwhile must get its notifications.
          noteHeapFull(false);
          countErrors(feed, true);
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } catch (RuntimeException | LinkageError | InternalError e) {
      fault(e);
    }
  }

  /** Returns how often the collector has fallen behind, as far as it can be known. */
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
              + " own figure. Phases that Flight Recorder does not tell of are left out."
              + " It starts after main's first lines, and earlier pauses have no sub-phases.");
    } else {
      if (detailed && fallBack.isEmpty()) {
        notes.add("Flight Recorder starts half a second after main, and has not run.");
      }
      notes.add("The beans time in whole milliseconds, so most short pauses count as 0.");
      notes.addAll(adapter.basicNotes());
    }
    if (earlierFull > 0) {
      notes.add(
          "Full collections before the agent started: "
              + earlierFull
              + ". They count as trouble, though some may have been requested.");
    }
    long unannounced = ledger.unannounced();
    if (unannounced > 0) {
      notes.add(
          "Collections that ended while the agent was not listening: "
              + unannounced
              + ". The phases' counts and totals include them; percentiles do not."
              + " It stops listening to routine collections while over 40 come a second,"
              + " and does not count ZGC's stalled minor cycles among them.");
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
