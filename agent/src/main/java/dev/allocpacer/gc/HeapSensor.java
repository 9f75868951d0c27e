package dev.allocpacer.gc;

import java.util.List;

/** Polls one collector. A poll allocates nothing, except for a few bytes after a collection. */
public interface HeapSensor {
  /** Updates everything in the reading but its time. It is given the same instance each time. */
  void read(HeapReading into);

  /** Returns what the reader of a report should know about this collector's figures. */
  default List<String> notes() {
    return List.of();
  }

  static HeapSensor of(Collector collector) {
    return switch (collector) {
      case ZGC -> new ZgcSensor();
      case ZGC_GENERATIONAL -> new GenerationalZgcSensor();
      case SHENANDOAH, SHENANDOAH_GENERATIONAL -> new ShenandoahSensor();
      case G1 -> new G1Sensor();
      case PARALLEL -> new StopTheWorldSensor("PS Scavenge", "PS MarkSweep");
      case SERIAL -> new StopTheWorldSensor("Copy", "MarkSweepCompact");
      case OTHER -> Beans::readHeap;
    };
  }
}
