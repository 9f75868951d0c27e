package dev.allocpacer.forecast;

import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.snapshot.Forecast;
import java.util.ArrayList;
import java.util.List;

/** All that is learnt from the readings of one JVM. */
public final class Forecasts {
  private final HeapFlow flow = new HeapFlow();
  private final CycleForecast cycles = new CycleForecast(flow);
  private final GenerationForecast generations = new GenerationForecast(flow);

  /** Takes a reading, and the bytes that refills have counted since the last one. */
  public void update(HeapReading heap, long countedBytes) {
    flow.update(heap, countedBytes);
    cycles.update(heap);
    generations.update(heap);
  }

  public HeapFlow flow() {
    return flow;
  }

  public CycleForecast cycles() {
    return cycles;
  }

  public GenerationForecast generations() {
    return generations;
  }

  /** Returns each forecast that has had an outcome. Any thread may call it. */
  public List<Forecast> rows() {
    List<Forecast> rows = new ArrayList<>();
    cycles.addTo(rows);
    generations.addTo(rows);
    return rows;
  }
}
