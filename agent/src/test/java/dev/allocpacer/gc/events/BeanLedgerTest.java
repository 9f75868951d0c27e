package dev.allocpacer.gc.events;

import static dev.allocpacer.gc.events.EventsFixture.MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.snapshot.Trouble;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BeanLedgerTest {
  private static final String YOUNG = "G1 Young Generation";

  private final EventsFixture g1 = new EventsFixture(Collector.G1);

  private static Notice notice(String bean, long millis) {
    return new Notice(bean, "", "", millis * MS, false);
  }

  @ParameterizedTest
  @CsvSource({
    "SERIAL, MarkSweepCompact, , Allocation Failure, Pause Full, 1",
    "SERIAL, Copy, , Allocation Failure, Pause Young, 0",
    "PARALLEL, PS MarkSweep, , Ergonomics, Pause Full, 1",
    "PARALLEL, PS MarkSweep, , Metadata GC Threshold, Pause Full, 0",
    "G1, G1 Old Generation, , G1 Compaction Pause, Pause Full, 1",
    "G1, G1 Old Generation, , System.gc(), Pause Full, 0",
    "G1, G1 Old Generation, , Heap Dump Initiated GC, Pause Full, 0",
    "G1, G1 Old Generation, , Diagnostic Command, Pause Full, 0",
    "G1, G1 Concurrent GC, , No GC, Pause Remark or Cleanup, 0",
    "ZGC, ZGC Cycles, , Allocation Stall, Collection Cycle, 1",
    "ZGC, ZGC Pauses, , Allocation Stall, Pause Other, 0",
    "ZGC_GENERATIONAL, ZGC Minor Cycles, , Allocation Stall, Minor Collection, 1",
    "ZGC_GENERATIONAL, ZGC Major Cycles, , Allocation Rate, Major Collection, 0",
    "SHENANDOAH, Shenandoah Pauses, Degenerated GC, Allocation Failure, Pause Degenerated GC, 1",
    "SHENANDOAH, Shenandoah Pauses, Full GC, System.gc(), Pause Full GC, 0",
    "SHENANDOAH, Shenandoah Pauses, Final Evac, Concurrent GC, Pause Other, 0",
    "SHENANDOAH, Shenandoah Cycles, end of GC cycle, Allocation Failure, Collection Cycle, 0",
    "SHENANDOAH_GENERATIONAL, Shenandoah Pauses, Full GC, unknown GCCause, Pause Full GC, 1",
    "G1, G1 Old Generation, , G1 Periodic Collection, Pause Full, 0",
    "SHENANDOAH, Shenandoah Pauses, end of GC pause, Allocation Failure, Pause Other, 1"
  })
  void aNoticeBecomesAPhaseAndIsTroubleOnlyIfAllocationCausedIt(
      Collector collector, String bean, String action, String cause, String phase, int troubles) {
    EventsFixture events = new EventsFixture(collector);

    events.ledger.accept(new Notice(bean, action == null ? "" : action, cause, 7 * MS, false), 1);
    events.ledger.close();

    assertThat(events.rows()).contains(phase + " 1 7");
    assertThat(events.troubles).hasValue(troubles);
  }

  @Test
  void fullCollectionsWhoseNotificationsAreLostCountOnceAndThoseBeforeTheAgentNever() {
    String full = "G1 Old Generation";
    g1.ledger.beginAfter(full, 4);
    g1.ledger.accept(notice(full, 1), 10);
    g1.ledger.giveUpOn(full, 35);
    g1.ledger.accept(notice(full, 1), 35);

    assertThat(g1.setbacks.trouble(false, 0L).full()).isEqualTo(31);
  }

  @Test
  void aSpiralIsCountedWhileItsNotificationsAreStuckButRequestedCollectionsAreNot() {
    String full = "G1 Old Generation";
    g1.ledger.accept(new Notice(full, "", "System.gc()", MS, false), 1);
    g1.ledger.followSpiral(full, 9);
    assertThat(g1.setbacks.trouble(false, 0L).full()).isZero();

    g1.ledger.accept(notice(full, 1), 2);
    g1.ledger.followSpiral(full, 41);
    assertThat(g1.setbacks.trouble(false, 0L).full()).isEqualTo(40);

    g1.ledger.accept(notice(full, 1), 3);
    assertThat(g1.setbacks.trouble(false, 0L).full()).isEqualTo(40);
    assertThat(g1.troubles).as("the pacer still hears of each").hasValue(2);
  }

  @Test
  void aRequestedCollectionThatWasTakenForPartOfASpiralIsNotInTheFinalCount() {
    String full = "G1 Old Generation";
    g1.ledger.accept(notice(full, 1), 1);
    g1.ledger.followSpiral(full, 3);
    assertThat(g1.setbacks.trouble(false, 0L).full()).isEqualTo(3);

    g1.ledger.accept(notice(full, 1), 2);
    g1.ledger.accept(new Notice(full, "", "System.gc()", MS, false), 3);
    assertThat(g1.setbacks.trouble(false, 0L).full()).as("a counter never falls").isEqualTo(3);
    g1.ledger.accept(notice(full, 1), 4);
    assertThat(g1.setbacks.trouble(false, 0L).full()).as("but it waits").isEqualTo(3);

    g1.ledger.followSpiral(full, 6);
    assertThat(g1.setbacks.trouble(false, 0L).full()).isEqualTo(5);
    g1.ledger.accept(new Notice(full, "", "System.gc()", MS, false), 5);
    g1.ledger.accept(new Notice(full, "", "System.gc()", MS, false), 6);
    g1.ledger.close();
    assertThat(g1.setbacks.trouble(false, 0L).full()).isEqualTo(3);
  }

  @Test
  void aCountThatTheJvmDoesNotTellIsNull() {
    assertThat(g1.setbacks.trouble(false, 0L))
        .isEqualTo(new Trouble(null, null, null, 0L, null, 0L));
    assertThat(g1.setbacks.trouble(true, 0L)).isEqualTo(new Trouble(null, null, null, 0L, 0L, 0L));
  }

  @Test
  void zgcsPausesAreNamedByTheirOrderAndARepeatedMarkEndIsOneSample() {
    EventsFixture zgc = new EventsFixture(Collector.ZGC);
    for (int number = 1; number <= 4; number++) {
      zgc.ledger.accept(notice("ZGC Pauses", number), number);
    }
    zgc.ledger.accept(notice("ZGC Cycles", 90), 1);

    assertThat(zgc.rows())
        .containsExactly(
            "Total Pauses (N) 4 10",
            "Pause Mark Start 1 1",
            "Pause Mark End 1 5",
            "Pause Relocate Start 1 4",
            "Collection Cycle 1 90");
  }

  @Test
  void collectionsBeforeAndAfterTheNotificationsAreEachCountedOnce() {
    g1.ledger.catchUp(notice(YOUNG, 4), 3, 30 * MS);
    g1.ledger.accept(notice(YOUNG, 4), 3);
    g1.ledger.accept(notice(YOUNG, 5), 4);
    g1.ledger.catchUp(notice(YOUNG, 6), 6, 50 * MS);
    g1.ledger.close();
    g1.ledger.accept(notice(YOUNG, 7), 7);

    assertThat(g1.rows()).containsExactly("Total Pauses (N) 6 50", "Pause Young 6 50");
    assertThat(g1.ledger.unannounced()).isEqualTo(5);
  }

  @Test
  void aNotificationInFlightIsAwaited() throws InterruptedException {
    CompletableFuture.delayedExecutor(20, TimeUnit.MILLISECONDS)
        .execute(() -> g1.ledger.accept(notice(YOUNG, 3), 1));

    g1.ledger.await(Map.of(YOUNG, 1L), TimeUnit.MINUTES.toNanos(1));

    assertThat(g1.rows()).contains("Pause Young 1 3");
  }

  @Test
  void thePausesThatFlightRecorderNeverDeliversAreTakenFromTheBeans() {
    g1.ledger.handOver(Map.of(YOUNG, 0L));
    g1.ledger.accept(notice(YOUNG, 1), 1);
    g1.ledger.accept(notice(YOUNG, 100), 2);
    g1.collections.withId(0).add(new Span("GC Pause", true, 0, 0, 2 * MS));
    g1.collections.withId(0).end("G1New");
    g1.collections.drain();
    g1.ledger.close();

    assertThat(g1.rows()).contains("Pause Young 2 102");
  }

  @Test
  void onlyThePausesWhileFlightRecorderRunsAreLeftToIt() {
    g1.ledger.handOver(Map.of(YOUNG, 1L));
    g1.ledger.accept(notice(YOUNG, 1), 1);
    g1.ledger.accept(notice(YOUNG, 10), 2);
    g1.ledger.takeBack(Map.of(YOUNG, 3L));
    g1.ledger.accept(notice(YOUNG, 100), 3);
    g1.ledger.accept(notice(YOUNG, 1000), 4);

    assertThat(g1.rows()).contains("Pause Young 2 1001");
  }
}
