package dev.allocpacer.it.workload.incident;

import static dev.allocpacer.it.workload.FieldWork.KB;
import static dev.allocpacer.it.workload.FieldWork.liveData;
import static dev.allocpacer.it.workload.FieldWork.sleepMillis;

import dev.allocpacer.it.workload.FieldPattern;
import dev.allocpacer.it.workload.FieldWork;
import dev.allocpacer.it.workload.Node;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** A consumer polls batches into a queue that is bounded by count only. Counts messages. */
@SuppressWarnings("UnusedVariable") // Live data is there only to be kept.
final class LaggingConsumer implements FieldPattern {
  private final Node[] live = liveData(40);
  private final byte[] wire = Web.text("field=value;".repeat(KB));
  private final BlockingQueue<String> messages = new LinkedBlockingQueue<>(50_000);
  private final FieldWork work;

  LaggingConsumer(FieldWork work) {
    this.work = work;
  }

  @Override
  public void start() {
    work.loop("poller", 1, this::poll);
    work.loop("processor", 2, this::process);
  }

  private void poll() throws InterruptedException {
    sleepMillis(50);
    List<String> batch = new ArrayList<>();
    for (int i = 0; i < 500; i++) {
      batch.add(new String(wire, StandardCharsets.UTF_8));
    }
    for (String message : batch) {
      messages.put(message);
    }
  }

  private void process() throws InterruptedException {
    work.keep(messages.take().substring(0, 200).split(";", 0));
    sleepMillis(1);
    work.countOperation();
  }
}
