package dev.allocpacer.gc.events;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** G1. One bean covers both of the marking cycle's pauses, and older JDKs lack even that. */
final class G1Adapter implements Adapter {
  private static final String FULL_BEAN = "G1 Old Generation";
  private static final String MARKING_BEAN = "G1 Concurrent GC";
  private static final String MARKING_PAUSE = "Pause Remark or Cleanup";
  private static final int FIRST_JDK_WITH_MARKING_BEAN = 20;

  private final int jdk;

  G1Adapter(int jdk) {
    this.jdk = jdk;
  }

  @Override
  public String phaseOf(Notice notice) {
    return switch (notice.bean()) {
      case FULL_BEAN -> PhaseTable.FULL;
      case MARKING_BEAN -> MARKING_PAUSE;
      default -> PhaseTable.YOUNG;
    };
  }

  @Override
  public boolean endsCollection(Notice notice) {
    return !notice.bean().equals(MARKING_BEAN);
  }

  @Override
  public @Nullable Setback setbackOf(Notice notice) {
    return notice.bean().equals(FULL_BEAN) && notice.causedByHeap() ? Setback.FULL : null;
  }

  @Override
  public boolean mayGoUnheard(String bean) {
    return !bean.equals(FULL_BEAN);
  }

  @Override
  public Set<Setback> setbacks() {
    return Set.of(Setback.FULL, Setback.EVACUATION_FAILURE);
  }

  @Override
  public String rootOf(String name, boolean pause, String collection) {
    if (!name.equals("GC Pause")) {
      return name;
    }
    return switch (collection) {
      case "G1New" -> PhaseTable.YOUNG;
      case "G1Full" -> PhaseTable.FULL;
      default -> PhaseTable.OTHER_PAUSE;
    };
  }

  @Override
  public String beanNameOf(String pause) {
    return pause.equals("Pause Remark") || pause.equals("Pause Cleanup") ? MARKING_PAUSE : pause;
  }

  @Override
  public List<String> basicNotes() {
    return List.of(
        jdk < FIRST_JDK_WITH_MARKING_BEAN
            ? "This JVM's beans do not tell of G1's remark and cleanup pauses, so they are left out."
            : "G1's beans do not tell a remark pause from a cleanup pause.",
        "Evacuation failures, concurrent phases, sub-phases, workers and gross pause times need"
            + " phases=detailed.");
  }
}
