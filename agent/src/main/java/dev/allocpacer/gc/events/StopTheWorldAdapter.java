package dev.allocpacer.gc.events;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Serial and Parallel, whose every collection is one young or full pause. */
final class StopTheWorldAdapter implements Adapter {
  private final String youngBean;

  StopTheWorldAdapter(String youngBean) {
    this.youngBean = youngBean;
  }

  @Override
  public String phaseOf(Notice notice) {
    return notice.bean().equals(youngBean) ? PhaseTable.YOUNG : PhaseTable.FULL;
  }

  @Override
  public boolean endsCollection(Notice notice) {
    return true;
  }

  @Override
  public boolean flightRecorderTimes(Notice notice) {
    // Serial logs and counts a young collection that it gives up at once, but sends no event.
    return !(notice.bean().equals("Copy") && notice.heapUnchanged());
  }

  @Override
  public @Nullable Setback setbackOf(Notice notice) {
    return !notice.bean().equals(youngBean) && notice.causedByHeap() ? Setback.FULL : null;
  }

  @Override
  public boolean mayGoUnheard(String bean) {
    return bean.equals(youngBean);
  }

  @Override
  public Set<Setback> setbacks() {
    return Set.of(Setback.FULL);
  }

  @Override
  public String rootOf(String name, boolean pause, String collection) {
    return switch (collection) {
      case "DefNew", "ParallelScavenge" -> PhaseTable.YOUNG;
      case "SerialOld", "ParallelOld" -> PhaseTable.FULL;
      default -> PhaseTable.OTHER_PAUSE;
    };
  }

  @Override
  public List<String> basicNotes() {
    return List.of("Sub-phases and gross pause times need phases=detailed.");
  }
}
