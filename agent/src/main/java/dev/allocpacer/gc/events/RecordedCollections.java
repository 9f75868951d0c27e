package dev.allocpacer.gc.events;

import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Holds each collection's events until all of them have come. Its lock guards its collections. */
final class RecordedCollections {
  /** At most three overlap. Any more belong to work, such as uncommitting, that tells of no end. */
  private static final int MOST_UNFINISHED = 8;

  final Safepoints safepoints = new Safepoints();
  private final Map<Long, RecordedCollection> open = new TreeMap<>();
  private final Set<Long> endedBeforeLastFlush = new HashSet<>();
  private final PhaseTable table;
  private final Adapter adapter;
  private final Consumer<Throwable> onFault;

  RecordedCollections(PhaseTable table, Adapter adapter, Consumer<Throwable> onFault) {
    this.table = table;
    this.adapter = adapter;
    this.onFault = onFault;
  }

  synchronized RecordedCollection withId(long gcId) {
    return open.computeIfAbsent(gcId, unused -> new RecordedCollection());
  }

  /**
   * Ends a batch of events. Threads' buffers are flushed one after another, so a collection is
   * complete only one batch after its end was seen.
   */
  synchronized void flushed() {
    open.values().forEach(collection -> collection.findSafepoints(safepoints));
    long unfinished = open.values().stream().filter(collection -> !collection.ended()).count();
    Iterator<Map.Entry<Long, RecordedCollection>> entries = open.entrySet().iterator();
    while (entries.hasNext()) {
      Map.Entry<Long, RecordedCollection> entry = entries.next();
      Long gcId = entry.getKey();
      RecordedCollection collection = entry.getValue();
      if (collection.ended() ? !endedBeforeLastFlush.add(gcId) : unfinished-- > MOST_UNFINISHED) {
        entries.remove();
        endedBeforeLastFlush.remove(gcId);
        record(collection);
      }
    }
  }

  /** Records everything that is still held. */
  synchronized void drain() {
    open.values().forEach(collection -> collection.findSafepoints(safepoints));
    open.values().forEach(this::record);
    open.clear();
    endedBeforeLastFlush.clear();
  }

  private void record(RecordedCollection collection) {
    try {
      collection.recordIn(table, adapter);
    } catch (IllegalStateException e) {
      onFault.accept(e);
    }
  }
}
