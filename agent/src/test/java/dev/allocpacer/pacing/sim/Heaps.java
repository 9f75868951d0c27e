package dev.allocpacer.pacing.sim;

import dev.allocpacer.gc.Collector;

/** The collectors that scenarios run on. */
enum Heaps {
  G1,
  SERIAL,
  ZGC,
  SHENANDOAH;

  ModelHeap of(double maxMb, double liveMb) {
    return switch (this) {
      case G1 -> new G1Heap(maxMb, liveMb);
      case SERIAL -> new GenerationalHeap(Collector.SERIAL, maxMb, liveMb);
      case ZGC -> new ConcurrentHeap(Collector.ZGC, maxMb, liveMb);
      case SHENANDOAH -> new ConcurrentHeap(Collector.SHENANDOAH, maxMb, liveMb);
    };
  }
}
