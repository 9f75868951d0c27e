package dev.allocpacer.gc.steering;

import dev.allocpacer.gc.Collector;
import java.util.List;

/** Asks the collector for collections. It is used only while {@code steer-gc} allows that. */
public interface GcSteering {
  /** Takes each of the controller's decisions, on its thread. It must not block. */
  void apply(CollectorRequest request);

  /**
   * Ends a request that the controller has not renewed. Another thread calls it about once a
   * second.
   */
  default void review() {}

  /** Tells whether {@link #collect} runs beside the application. Otherwise it is never called. */
  boolean canCollect();

  /** Has the whole heap looked at, and returns when that has ended. Runs on a thread of its own. */
  void collect();

  /** Gives every flag its own value back, for good. Any thread may call it. */
  void restore();

  /** Returns what was asked of the collector so far, as sentences for the report. */
  List<String> notes();

  static GcSteering of(Collector collector) {
    return collector == Collector.G1 ? G1Steering.ofThisJvm() : new ExplicitCollections(collector);
  }
}
