package dev.allocpacer.pacing.sim;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.sensor.HeapSensor;
import dev.allocpacer.gc.steering.CollectorRequest;
import dev.allocpacer.gc.steering.GcSteering;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/**
 * A collector in a few lines. It hands out memory while it has some, and can be asked to collect.
 */
abstract class ModelHeap implements HeapSensor, GcSteering {
  static final double MB = 1 << 20;

  /** What {@link #allocate} did. */
  enum Result {
    DONE,
    STALLED,
    OUT_OF_MEMORY
  }

  final Collector collector;
  final double max;
  final HeapReading reading = new HeapReading();

  /** What a full collection clears. */
  final List<Data> softlyHeld = new ArrayList<>();

  /** What is live at rest. */
  final Data cache = new Data();

  final Set<Data> alive = new LinkedHashSet<>(List.of(cache));

  /** Stalled cycles, or full collections. */
  long troubles;

  /** The world's clock. */
  long nowNanos;

  /** How much longer the world is stopped. */
  double pauseSeconds;

  int processors = 2;
  CollectorRequest request = CollectorRequest.NONE;

  ModelHeap(Collector collector, double maxMb, double liveMb) {
    this.collector = collector;
    max = maxMb * MB;
    cache.old = liveMb * MB;
    reading.maxBytes = (long) max;
    reading.granuleBytes = (long) Math.max(MB, max / 2048);
  }

  abstract Result allocate(double bytes);

  /** Tells whether a small allocation would go through without a stall. */
  boolean hasRoomForCanary() {
    return true;
  }

  /** Does the concurrent work of one step. */
  abstract void advance(double seconds, SplittableRandom random);

  /**
   * Begins a requested collection of the whole heap, and returns a test of whether it has ended.
   */
  abstract BooleanSupplier beginCollection();

  double live() {
    double bytes = 0;
    for (Data data : alive) {
      bytes += data.total();
    }
    return bytes;
  }

  /** Collectors use more threads on a larger machine, though not in proportion. */
  double parallelism() {
    return Math.max(1, Math.sqrt(processors / 2.0));
  }

  void pause(double seconds) {
    pauseSeconds += seconds;
    reading.pauseMillis += Math.round(1e3 * seconds);
  }

  @Override
  public void read(HeapReading into) {
    // The controller keeps the time of its last tick in there.
    long lastTickNanos = into.nowNanos;
    into.copyFrom(reading);
    into.nowNanos = lastTickNanos;
  }

  @Override
  public void apply(CollectorRequest next) {
    request = next;
  }

  @Override
  public void collect() {}

  @Override
  public void restore() {}

  @Override
  public List<String> notes() {
    return List.of();
  }
}
