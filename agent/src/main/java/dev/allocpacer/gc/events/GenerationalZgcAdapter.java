package dev.allocpacer.gc.events;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Generational ZGC. Minor and major collections interleave, and a pause of one may be counted by
 * the other's bean, so only Flight Recorder can name the pauses.
 */
final class GenerationalZgcAdapter implements Adapter {
  @Override
  public String phaseOf(Notice notice) {
    return switch (notice.bean()) {
      case "ZGC Minor Cycles" -> "Minor Collection";
      case "ZGC Major Cycles" -> "Major Collection";
      default -> PhaseTable.OTHER_PAUSE;
    };
  }

  @Override
  public @Nullable Setback setbackOf(Notice notice) {
    return ZgcAdapter.stalledCycle(notice);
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
    return List.of(
        "Generational ZGC's beans do not name its pauses, so all are under Pause Other.",
        ZgcAdapter.DETAIL_NOTE);
  }
}
