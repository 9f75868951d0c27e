package dev.allocpacer.gc.events;

import dev.allocpacer.timing.Cycle;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * ZGC. Its beans leave pauses unnamed. With one generation their order within a cycle names them:
 * Mark Start, one or more of Mark End, Relocate Start. With two, collections interleave and a pause
 * of one may be counted by the other's bean, so only Flight Recorder can name them.
 */
final class ZgcAdapter implements Adapter {
  private static final String DETAIL_NOTE =
      "Single allocation stalls, concurrent phases and gross pause times need phases=detailed.";

  /** Only lost notifications make a cycle this long. */
  private static final int MOST_PAUSES = 64;

  private final List<Long> pauseNanos = new ArrayList<>();
  private final boolean generational;

  ZgcAdapter(boolean generational) {
    this.generational = generational;
  }

  @Override
  public String phaseOf(Notice notice) {
    return switch (notice.bean()) {
      case "ZGC Cycles" -> PhaseTable.CYCLE;
      case "ZGC Minor Cycles" -> "Minor Collection";
      case "ZGC Major Cycles" -> "Major Collection";
      default -> PhaseTable.OTHER_PAUSE;
    };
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
    if (!generational && pauseNanos.size() >= 3) {
      namePauses(table);
    }
    flush(table);
    table.record(phaseOf(notice), notice.nanos());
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
    return notice.bean().endsWith("Cycles") && notice.cause().equals("Allocation Stall")
        ? Setback.STALLED_CYCLE
        : null;
  }

  @Override
  public boolean mayGoUnheard(String bean) {
    // In a flood of minor cycles each is so short that no stall outlasts the tolerance.
    return generational && !bean.equals("ZGC Major Cycles");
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
    return generational
        ? List.of(
            "Generational ZGC's beans do not name its pauses, so all are under Pause Other.",
            DETAIL_NOTE)
        : List.of(DETAIL_NOTE);
  }
}
