package dev.allocpacer.it.workload.incident;

import static dev.allocpacer.it.workload.FieldWork.liveData;
import static dev.allocpacer.it.workload.FieldWork.named;
import static dev.allocpacer.it.workload.FieldWork.random;
import static dev.allocpacer.it.workload.FieldWork.sleepMillis;
import static dev.allocpacer.it.workload.FieldWork.threads;

import dev.allocpacer.it.workload.FieldPattern;
import dev.allocpacer.it.workload.FieldWork;
import dev.allocpacer.it.workload.Node;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Each request gathers the rows of sixteen shards from a shared pool. Counts searches. */
@SuppressWarnings("UnusedVariable") // Live data is there only to be kept.
final class Scatter implements FieldPattern {
  private final Node[] live = liveData(40);
  private final ExecutorService shards = Executors.newFixedThreadPool(32, named("shard"));
  private final Web web;

  Scatter(FieldWork work) throws IOException {
    web = new Web(work, 50);
    web.route("/search", exchange -> search());
  }

  @Override
  public void start() {
    web.startUsers(threads(8), "/search", 1000);
  }

  private byte[] search() throws ExecutionException, InterruptedException {
    List<Future<List<Map<String, Object>>>> answers = new ArrayList<>();
    for (int shard = 0; shard < 16; shard++) {
      answers.add(shards.submit(Scatter::askShard));
    }
    List<Map<String, Object>> merged = new ArrayList<>();
    for (Future<List<Map<String, Object>>> answer : answers) {
      merged.addAll(answer.get());
    }
    sleepMillis(400); // The rows go out to the client.
    return Web.text("rows " + merged.size());
  }

  private static List<Map<String, Object>> askShard() {
    sleepMillis(10 + random(20));
    return Rows.fetch(9000);
  }
}
