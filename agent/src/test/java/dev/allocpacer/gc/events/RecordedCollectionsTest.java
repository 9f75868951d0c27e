package dev.allocpacer.gc.events;

import static dev.allocpacer.gc.events.EventsFixture.MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.snapshot.Phase;
import org.junit.jupiter.api.Test;

class RecordedCollectionsTest {
  private final EventsFixture shenandoah = new EventsFixture(Collector.SHENANDOAH);
  private final EventsFixture g1 = new EventsFixture(Collector.G1);

  private static Span pause(String name, int level, long atMillis, long millis) {
    return new Span(name, true, level, atMillis * MS, millis * MS);
  }

  private static Span concurrent(String name, long atMillis, long millis) {
    return new Span(name, false, 0, atMillis * MS, millis * MS);
  }

  @Test
  void eventsInAnyOrderNestByTheirTimes() {
    RecordedCollection collection = shenandoah.collections.withId(1);
    collection.addWorker("Finish Mark", 0, 22 * MS, 2 * MS);
    collection.add(pause("Update Region States", 1, 26, 1));
    collection.add(pause("Finish Mark", 1, 21, 4));
    collection.add(pause("Pause Final Mark (unload classes)", 0, 20, 9));
    collection.add(pause("Update Region States", 1, 1, 2));
    collection.add(pause("Pause Init Mark (Young)", 0, 0, 3));
    shenandoah.collections.drain();

    assertThat(shenandoah.rows())
        .containsExactly(
            "Total Pauses (N) 2 12",
            "Pause Init Mark 1 3",
            "Pause Init Mark/Update Region States 1 2",
            "Pause Final Mark 1 9",
            "Pause Final Mark/Finish Mark 1 4",
            "Pause Final Mark/Update Region States 1 1");
    assertThat(shenandoah.recorder.phases().get(4).workers())
        .isEqualTo(new Phase.Workers(1, 2, 2, 2, 2));
  }

  @Test
  void shenandoahsNearTwinsCountOnce() {
    RecordedCollection collection = shenandoah.collections.withId(1);
    collection.add(concurrent("Concurrent Marking", 1, 20));
    collection.add(concurrent("Concurrent Marking", 30, 20));
    collection.add(concurrent("Concurrent marking (unload classes)", 0, 60));
    collection.add(concurrent("Coalescing and filling old regions", 70, 5));
    shenandoah.collections.drain();

    assertThat(shenandoah.rows())
        .containsExactly("Concurrent marking 1 60", "Concurrent Other 1 5");
  }

  @Test
  void twoPausesInOneSafepointShareItsSpan() {
    g1.collections.safepoints.ended(7, 120 * MS);
    g1.collections.safepoints.began(7, 0);
    g1.collections.withId(1).add(pause("GC Pause", 0, 5, 10));
    g1.collections.withId(1).end("G1New");
    g1.collections.withId(2).add(pause("GC Pause", 0, 15, 100));
    g1.collections.withId(2).end("G1Full");
    g1.collections.drain();

    assertThat(g1.rows())
        .containsExactly(
            "Total Pauses (G) 2 120",
            "Total Pauses (N) 2 110",
            "Pause Young (G) 1 15",
            "Pause Young 1 10",
            "Pause Full (G) 1 105",
            "Pause Full 1 100");
  }

  @Test
  void aCollectionWaitsOneBatchForItsStragglers() {
    g1.collections.withId(1).add(pause("GC Pause", 0, 0, 10));
    g1.collections.withId(1).end("G1New");
    g1.collections.flushed();
    g1.collections.withId(1).addWorker("ObjCopy", 3, MS, 8 * MS);
    g1.collections.flushed();

    assertThat(g1.rows()).contains("Pause Young 1 10", "Pause Young/ObjCopy 1 8");
  }

  @Test
  void collectionsThatNeverEndDoNotPileUp() {
    for (int gcId = 0; gcId < 100; gcId++) {
      shenandoah.collections.withId(gcId).add(concurrent("Concurrent uncommit", gcId * 10, 1));
      shenandoah.collections.flushed();
    }

    assertThat(shenandoah.rows()).containsExactly("Concurrent uncommit 92 92");
  }

  @Test
  void eachGenerationOfAMajorCollectionIsACycleOfItsOwn() {
    EventsFixture zgc = new EventsFixture(Collector.ZGC_GENERATIONAL);
    RecordedCollection major = zgc.collections.withId(1);
    for (long atMillis : new long[] {0, 100}) {
      major.addRound(atMillis * MS);
      major.add(pause("Pause Relocate Start", 0, atMillis + 50, 1));
    }
    zgc.collections.drain();

    assertThat(zgc.rows()).contains("Pause Relocate Start 2 2");
    assertThat(zgc.faults).isEmpty();
  }

  @Test
  void anOldMarkingUnderAYoungCollectionsNumberIsACycleOfItsOwn() {
    shenandoah.collections.withId(1).add(pause("Pause Final Mark (Young)", 0, 0, 1));
    shenandoah.collections.withId(1).add(pause("Pause Final Mark (Old)", 0, 10, 1));
    shenandoah.collections.drain();

    assertThat(shenandoah.rows()).contains("Pause Final Mark 2 2");
    assertThat(shenandoah.faults).isEmpty();
  }

  @Test
  void aSetOncePauseToldTwiceIsReportedAsAFault() {
    shenandoah.collections.withId(1).add(pause("Pause Init Mark", 0, 0, 1));
    shenandoah.collections.withId(1).add(pause("Pause Init Mark", 0, 10, 1));
    shenandoah.collections.drain();

    assertThat(shenandoah.faults).singleElement().isInstanceOf(IllegalStateException.class);
  }
}
