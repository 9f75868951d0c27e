package dev.allocpacer.gc.events;

import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Shenandoah, with one generation or two. A notice's action names its pause. */
final class ShenandoahAdapter implements Adapter {
  private static final Set<String> PAUSES =
      Set.of(
          "Pause Init Mark",
          "Pause Final Mark",
          "Pause Init Update Refs",
          "Pause Final Update Refs",
          "Pause Final Roots",
          "Pause Degenerated GC",
          "Pause Full GC");

  /** The phases of the log. Each has a twin in title case, nested inside it. */
  private static final Pattern CONCURRENT =
      Pattern.compile("Concurrent ([a-z].*|Final Roots|Init Update Refs)");

  @Override
  public String phaseOf(Notice notice) {
    return notice.bean().endsWith("Cycles") ? PhaseTable.CYCLE : pause("Pause " + notice.action());
  }

  private static String pause(String name) {
    return PAUSES.contains(name) ? name : PhaseTable.OTHER_PAUSE;
  }

  @Override
  public @Nullable Setback setbackOf(Notice notice) {
    if (!notice.causedByHeap()) {
      return null;
    }
    return switch (notice.action()) {
      case "Degenerated GC" -> Setback.DEGENERATED;
      case "Full GC" -> Setback.FULL;
      // Before about 17.0.8 no pause has a name. Most that a failed allocation causes are these.
      case "end of GC pause" ->
          notice.cause().equals("Allocation Failure") ? Setback.DEGENERATED : null;
      default -> null;
    };
  }

  @Override
  public boolean mayGoUnheard(String bean) {
    return bean.endsWith("Cycles");
  }

  @Override
  public Set<Setback> setbacks() {
    return Set.of(Setback.DEGENERATED, Setback.FULL);
  }

  @Override
  public String rootOf(String name, boolean pause, String collection) {
    int qualifiers = name.indexOf(" (");
    String plain = qualifiers < 0 ? name : name.substring(0, qualifiers);
    if (pause) {
      return pause(plain.equals(PhaseTable.FULL) ? "Pause Full GC" : plain);
    }
    return CONCURRENT.matcher(plain).matches() ? plain : "Concurrent Other";
  }

  @Override
  public List<String> basicNotes() {
    return List.of(
        "Concurrent phases, sub-phases, workers and gross pause times need phases=detailed.");
  }
}
