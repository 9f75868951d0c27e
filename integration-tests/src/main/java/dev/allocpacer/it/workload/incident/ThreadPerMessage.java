package dev.allocpacer.it.workload.incident;

import static dev.allocpacer.it.workload.FieldWork.liveData;
import static dev.allocpacer.it.workload.FieldWork.random;
import static dev.allocpacer.it.workload.FieldWork.sleepMillis;

import dev.allocpacer.it.workload.FieldPattern;
import dev.allocpacer.it.workload.FieldWork;
import dev.allocpacer.it.workload.Node;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Each polled message gets a virtual thread, which loads rows and then waits for a connection.
 * Counts messages.
 */
@SuppressWarnings("UnusedVariable") // Live data is there only to be kept.
final class ThreadPerMessage implements FieldPattern {
  private final Semaphore connections = new Semaphore(16, true);
  private final FieldWork work;
  private final ExecutorService executor;
  private Node @Nullable [] live = liveData(40);

  ThreadPerMessage(FieldWork work) throws ReflectiveOperationException {
    this.work = work;
    executor =
        (ExecutorService) Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null);
  }

  @Override
  public void start() {
    work.loop("poller", 1, this::poll);
  }

  @Override
  public void release() {
    live = null;
  }

  private void poll() {
    sleepMillis(10);
    for (int i = 0; i < 10; i++) {
      executor.execute(() -> work.attempt(this::handle));
    }
  }

  private void handle() throws InterruptedException {
    List<Map<String, Object>> order = Rows.fetch(work.running() ? 400 : 1);
    connections.acquire();
    try {
      Thread.sleep(40);
      work.keep(order.get(random(order.size())));
    } finally {
      connections.release();
    }
    work.countOperation();
  }
}
