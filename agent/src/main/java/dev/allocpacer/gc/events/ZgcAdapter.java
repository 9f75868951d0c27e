package dev.allocpacer.gc.events;

import dev.allocpacer.timing.Cycle;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * ZGC with one generation. Its bean leaves pauses unnamed, but their order within a cycle is fixed:
 * Mark Start, one or more of Mark End, Relocate Start.
 */
final class ZgcAdapter implements Adapter {
  static final String DETAIL_NOTE =
      "Single allocation stalls, concurrent phases and gross pause times need phases=detailed.";

  /** Only lost notifications make a cycle this long. */
  private static final int MOST_PAUSES = 64;

  private final List<Long> pauseNanos = new ArrayList<>();

  @Override
  public String phaseOf(Notice notice) {
    return notice.bean().endsWith("Pauses") ? PhaseTable.OTHER_PAUSE : PhaseTable.CYCLE;
  }

  @Override
  public void record(Notice notice, PhaseTable table) {
    if (!endsCollection(notice)) {
      pauseNanos.add(notice.nanos());
      if (pauseNanos.size() == MOST_PAUSES) {
        flush(table);
      }
      return;
    }
    if (pauseNanos.size() >= 3) {
      namePauses(table);
    }
    flush(table);
    table.record(PhaseTable.CYCLE, notice.nanos());
  }

  private void namePauses(PhaseTable table) {
    Cycle cycle = table.beginCycle();
    int last = pauseNanos.size() - 1;
    for (int i = 0; i <= last; i++) {
      String middleOrLast = i == last ? "Pause Relocate Start" : "Pause Mark End";
      table.addRoot(cycle, i == 0 ? "Pause Mark Start" : middleOrLast, pauseNanos.get(i));
    }
    cycle.end();
    pauseNanos.clear();
  }

  @Override
  public void flush(PhaseTable table) {
    pauseNanos.forEach(nanos -> table.record(PhaseTable.OTHER_PAUSE, nanos));
    pauseNanos.clear();
  }

  @Override
  public @Nullable Setback setbackOf(Notice notice) {
    return stalledCycle(notice);
  }

  static @Nullable Setback stalledCycle(Notice notice) {
    return notice.bean().endsWith("Cycles") && notice.cause().equals("Allocation Stall")
        ? Setback.STALLED_CYCLE
        : null;
  }

  @Override
  public Set<Setback> setbacks() {
    return Set.of(Setback.STALL, Setback.STALLED_CYCLE);
  }

  @Override
  public String beanNameOf(String pause) {
    return PhaseTable.OTHER_PAUSE;
  }

  @Override
  public List<String> basicNotes() {
    return List.of(DETAIL_NOTE);
  }
}
