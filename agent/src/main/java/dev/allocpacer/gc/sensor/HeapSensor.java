package dev.allocpacer.gc.sensor;

import dev.allocpacer.gc.Beans;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.HeapReading;
import java.util.List;

/**
 * Polls one collector, also in a full heap. A poll allocates nothing, except for a few bytes after
 * some collections that have left room for them.
 */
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
      case SHENANDOAH, SHENANDOAH_GENERATIONAL -> ShenandoahSensor.ofThisJvm();
      case G1 -> G1Sensor.ofThisJvm();
      case PARALLEL -> new StopTheWorldSensor("PS Scavenge", "PS MarkSweep");
      case SERIAL -> new StopTheWorldSensor("Copy", "MarkSweepCompact");
      case OTHER -> Beans::readHeap;
    };
  }
}
