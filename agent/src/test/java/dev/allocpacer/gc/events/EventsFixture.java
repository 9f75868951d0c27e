package dev.allocpacer.gc.events;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.timing.PhaseRecorder;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** One collector's adapter, wired to a recorder but to no JVM. */
final class EventsFixture {
  static final long MS = 1_000_000;

  final PhaseRecorder recorder = new PhaseRecorder();
  final AtomicInteger troubles = new AtomicInteger();
  final List<Throwable> faults = new ArrayList<>();
  final Setbacks setbacks;
  final BeanLedger ledger;
  final RecordedCollections collections;

  EventsFixture(Collector collector) {
    Adapter adapter = Adapter.of(collector);
    PhaseTable table = new PhaseTable(recorder);
    setbacks = new Setbacks(adapter.setbacks(), troubles::incrementAndGet);
    ledger = new BeanLedger(adapter, table, setbacks, recorder::collectionEnded);
    collections = new RecordedCollections(table, adapter, faults::add);
  }

  /** Returns each row as its id, its count and its total in whole milliseconds. */
  List<String> rows() {
    return recorder.phases().stream()
        .map(row -> row.id() + " " + row.count() + " " + Math.round(row.totalMillis()))
        .toList();
  }
}
