package dev.allocpacer.gc.events;

import dev.allocpacer.gc.Collector;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One collector's vocabulary. Phases take the names that {@code -Xlog:gc*} gives them. */
interface Adapter {
  static Adapter of(Collector collector) {
    return switch (collector) {
      case SERIAL -> new StopTheWorldAdapter("Copy");
      case PARALLEL -> new StopTheWorldAdapter("PS Scavenge");
      case G1 -> new G1Adapter(Runtime.version().feature());
      case ZGC -> new ZgcAdapter(false);
      case ZGC_GENERATIONAL -> new ZgcAdapter(true);
      case SHENANDOAH, SHENANDOAH_GENERATIONAL -> new ShenandoahAdapter();
      case OTHER -> throw new IllegalArgumentException("the collector is not supported");
    };
  }

  /** Names the row of a notice. A name that starts with "Pause" counts among the pauses. */
  String phaseOf(Notice notice);

  /** Records a notice. Returns having recorded it, or having kept it for {@link #flush}. */
  default void record(Notice notice, PhaseTable table) {
    table.record(phaseOf(notice), notice.nanos());
  }

  /** Records the notices that are being kept. */
  default void flush(PhaseTable table) {}

  /** Whether a whole collection has ended, and not just one of its pauses. */
  default boolean endsCollection(Notice notice) {
    return !PhaseTable.isPause(phaseOf(notice));
  }

  /** Whether Flight Recorder, when it runs, has a more exact time for the same thing. */
  default boolean flightRecorderTimes(Notice notice) {
    return PhaseTable.isPause(phaseOf(notice));
  }

  @Nullable Setback setbackOf(Notice notice);

  /** Whether the totals of a bean can stand in for a flood of its notices. */
  boolean mayGoUnheard(String bean);

  /** Returns the setbacks that this collector can have. */
  Set<Setback> setbacks();

  /**
   * Names a top-level phase of Flight Recorder's.
   *
   * @param collection the kind of collection, such as {@code G1Full}; empty if it has not ended
   */
  default String rootOf(String name, boolean pause, String collection) {
    return name;
  }

  /** Returns what {@link #phaseOf} calls a pause that {@link #rootOf} has named. */
  default String beanNameOf(String pause) {
    return pause;
  }

  /** Says what the beans leave out. */
  List<String> basicNotes();
}
