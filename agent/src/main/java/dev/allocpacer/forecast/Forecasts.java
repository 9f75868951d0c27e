package dev.allocpacer.forecast;

import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.snapshot.Forecast;
import java.util.ArrayList;
import java.util.List;

/** All that is learnt from the readings of one JVM. */
public final class Forecasts {
  private final HeapFlow flow = new HeapFlow();
  private final CycleForecast cycles = new CycleForecast(flow);
  private final Promotion promotion = new Promotion(flow);
  private final PendingReadings pending = new PendingReadings();
  private final GenerationForecast generations = new GenerationForecast();
  private boolean oldCycleRunning;

  /** Takes a reading, and the bytes that refills have counted since the last one. */
  public void update(HeapReading heap, long countedBytes) {
    flow.update(heap, countedBytes);
    cycles.update(heap);
    if (heap.oldMaxBytes > 0
        && (promotion.update(heap) || heap.oldCycleRunning != oldCycleRunning)) {
      pending.add(heap, flow.allocatedBytes());
    }
    oldCycleRunning = heap.oldCycleRunning;
  }

  /** Does the work that only the report needs. Any thread but the controller may call it. */
  public synchronized void catchUp() {
    pending.drainTo(generations);
  }

  public HeapFlow flow() {
    return flow;
  }

  public CycleForecast cycles() {
    return cycles;
  }

  public Promotion promotion() {
    return promotion;
  }

  /** Returns each forecast that has had an outcome. Any thread may call it. */
  public List<Forecast> rows() {
    catchUp();
    List<Forecast> rows = new ArrayList<>();
    cycles.addTo(rows);
    generations.addTo(rows);
    return rows;
  }
}
