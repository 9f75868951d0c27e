package dev.allocpacer.it.workload.incident;

import static dev.allocpacer.it.workload.FieldWork.liveData;
import static dev.allocpacer.it.workload.FieldWork.named;

import dev.allocpacer.it.workload.FieldPattern;
import dev.allocpacer.it.workload.FieldWork;
import dev.allocpacer.it.workload.Node;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.IntSupplier;

/**
 * Three common leaks, each beside an innocent route that allocates more. Counts reports. Property:
 * rows, how many one step leaks.
 */
// Live data is there only to be kept, and the scheduled job runs until the JVM ends.
@SuppressWarnings({"UnusedVariable", "FutureReturnValueIgnored"})
final class HiddenLeaks implements FieldPattern {
  private static final int ROWS = Integer.getInteger("rows", 300);
  private static final Duration STEP = Duration.ofMillis(10);

  /** A request's context, which is pushed and never popped. */
  private static final ThreadLocal<ArrayDeque<Object>> CONTEXTS =
      ThreadLocal.withInitial(ArrayDeque::new);

  private final Node[] live = liveData(80);
  private final Collection<IntSupplier> listeners = new ConcurrentLinkedQueue<>();
  private final List<Object> history = new ArrayList<>();
  private final Runnable begin;

  HiddenLeaks(FieldWork work, Incident kind) throws IOException {
    Web web = new Web(work, 8);
    web.route("/report", exchange -> Web.text("length " + report()));
    web.route("/login", exchange -> login());
    web.route("/subscribe", exchange -> subscribe());
    Web.Client reader = web.newClient();
    work.every("reader", Duration.ofMillis(50), () -> reader.getAndCount("/report"));
    Web.Client user = web.newClient();
    begin =
        switch (kind) {
          case THREAD_LOCAL_LEAK -> () -> work.every("user", STEP, () -> user.get("/login"));
          case LISTENER_LEAK -> () -> work.every("user", STEP, () -> user.get("/subscribe"));
          default ->
              () ->
                  Executors.newSingleThreadScheduledExecutor(named("importer"))
                      .scheduleAtFixedRate(
                          () -> work.attempt(this::importRows),
                          0,
                          STEP.toMillis(),
                          TimeUnit.MILLISECONDS);
        };
  }

  @Override
  public void start() {
    begin.run();
  }

  private static long report() {
    long length = 0;
    for (int page = 0; page < 25; page++) {
      length += Rows.fetch(200).toString().length();
    }
    return length;
  }

  private static byte[] login() {
    CONTEXTS.get().push(Rows.fetch(ROWS));
    return Web.OK;
  }

  private byte[] subscribe() {
    List<Map<String, Object>> view = Rows.fetch(ROWS);
    listeners.add(view::size);
    return Web.OK;
  }

  private void importRows() {
    history.add(Rows.fetch(ROWS));
  }
}
