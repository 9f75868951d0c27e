package dev.allocpacer.it.workload.incident;

import static dev.allocpacer.it.workload.FieldWork.liveData;
import static dev.allocpacer.it.workload.FieldWork.random;
import static dev.allocpacer.it.workload.FieldWork.sleepMillis;
import static dev.allocpacer.it.workload.FieldWork.threads;

import dev.allocpacer.it.workload.FieldPattern;
import dev.allocpacer.it.workload.FieldWork;
import dev.allocpacer.it.workload.Node;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * After eight indexes are reopened, the first search of each builds it under the index's lock.
 * Counts searches.
 */
@SuppressWarnings("UnusedVariable") // Live data is there only to be kept.
final class ColdIndexes implements FieldPattern {
  private final Node[] live = liveData(40);
  private final Index[] indexes = new Index[8];
  private final FieldWork work;

  ColdIndexes(FieldWork work) throws IOException {
    this.work = work;
    Arrays.setAll(indexes, i -> new Index());
    Web web = new Web(work, 50);
    web.route(
        "/search", exchange -> Web.text("nearest " + indexes[random(indexes.length)].search()));
    web.startUsers(threads(16), "/search", 50);
  }

  @Override
  public void start() {
    Arrays.stream(indexes).forEach(Index::reopen);
  }

  private final class Index {
    private int @Nullable [] graph = new int[1];

    synchronized void reopen() {
      graph = null;
    }

    synchronized int search() {
      if (graph == null) {
        graph = build();
      }
      return graph[random(graph.length)];
    }

    private int[] build() {
      Map<Integer, float[]> vectors = new HashMap<>();
      for (int id = 0; id < 90_000 && work.running(); id++) {
        float[] vector = new float[128];
        Arrays.fill(vector, (float) random(1000));
        vectors.put(id, vector);
        if (id % 1000 == 0) {
          sleepMillis(2); // A page is read.
        }
      }
      int[] links = new int[4 * vectors.size() + 1];
      Arrays.setAll(links, i -> (int) vectors.getOrDefault(i / 4, new float[1])[0]);
      return links;
    }
  }
}
