package dev.allocpacer.pacing.sim;

import dev.allocpacer.hook.AllocPacerRuntime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** An executor with a queue, and its clients. */
final class Pool {
  /** What became of one client's tasks since measuring began. */
  static final class Client {
    final List<Double> seconds = new ArrayList<>();
    int failed;
    int running;
    int mostRunning;

    /**
     * How many of its tasks waited for the agent, and how many of those before their first line.
     */
    int waited;

    int queuedEarly;

    /** A task that has had to wait for this long gives up. */
    double timeoutSeconds = Double.POSITIVE_INFINITY;

    private Work work;
    private double intervalSeconds;
    private double dueSeconds;

    double p99() {
      List<Double> sorted = seconds.stream().sorted().toList();
      return sorted.isEmpty() ? Double.POSITIVE_INFINITY : sorted.get(sorted.size() * 99 / 100);
    }

    int done() {
      return seconds.size();
    }

    void restart() {
      seconds.clear();
      failed = 0;
      mostRunning = running;
      waited = 0;
      queuedEarly = 0;
    }
  }

  private record Submitted(Client client, double atSeconds) {}

  final List<Client> clients = new ArrayList<>();
  private final World world;
  private final List<Worker> workers = new ArrayList<>();
  private final Deque<Submitted> queue = new ArrayDeque<>();

  /** If limited, a task takes one at its first line and keeps it to its end. */
  int connections = Integer.MAX_VALUE;

  Pool(World world, String name, int threads) {
    this.world = world;
    for (int i = 0; i < threads; i++) {
      workers.add(new Worker(name + "-" + i));
    }
  }

  /** Submits the work on a fixed schedule. */
  Client atRate(Work work, double perSecond) {
    Client client = add(work);
    client.intervalSeconds = 1 / perSecond;
    client.dueSeconds = world.seconds();
    return client;
  }

  /** Submits this many now, and another whenever one ends. */
  Client inLoop(Work work, int atOnce) {
    Client client = add(work);
    for (int i = 0; i < atOnce; i++) {
      queue.add(new Submitted(client, world.seconds()));
    }
    return client;
  }

  Client once(Work work, int atOnce) {
    Client client = inLoop(work, atOnce);
    client.intervalSeconds = Double.POSITIVE_INFINITY;
    client.dueSeconds = Double.POSITIVE_INFINITY;
    return client;
  }

  private Client add(Work work) {
    Client client = new Client();
    client.work = work;
    clients.add(client);
    return client;
  }

  /** Blocks the tasks of this kind that are running, for good. */
  void blockRunning(Object kind) {
    workers.stream()
        .filter(each -> each.task != null && each.task.client.work.kind() == kind)
        .forEach(each -> each.blockedUntil = Double.POSITIVE_INFINITY);
  }

  void submitDue() {
    for (Client client : clients) {
      for (; client.intervalSeconds > 0 && client.dueSeconds <= world.seconds(); ) {
        queue.add(new Submitted(client, client.dueSeconds));
        client.dueSeconds += client.intervalSeconds;
      }
    }
  }

  private final class Worker extends ModelThread {
    private final Data result = new Data();
    private final Data page = new Data();
    private Submitted task;
    private boolean begun;
    private double waitedBefore;
    private double doneBytes;
    private double pageLeftBytes;
    private double blockedUntil;

    Worker(String name) {
      super(Pool.this.world, name);
    }

    @Override
    boolean wantsToRun() {
      if (task == null && !queue.isEmpty()) {
        task = queue.remove();
        begun = false;
        waitedBefore = waitedSeconds;
        tell(AllocPacerRuntime.JOB_BEGINS, task.client.work.kind(), 0);
      }
      return task != null && world.seconds() >= blockedUntil && (begun || connections > 0);
    }

    private void begin() {
      begun = true;
      connections--;
      doneBytes = 0;
      pageLeftBytes = 0;
      world.heap.alive.add(result);
      world.heap.alive.add(page);
      task.client.queuedEarly += waitedSeconds > waitedBefore ? 1 : 0;
      task.client.mostRunning = Math.max(task.client.mostRunning, ++task.client.running);
    }

    @Override
    void run(double bytes) {
      if (!begun && connections > 0) {
        begin();
      }
      if (begun && waitedSeconds - waitedBefore > task.client.timeoutSeconds) {
        fail();
        return;
      }
      Work work = task.client.work;
      if (begun && pageLeftBytes <= 0) {
        pageLeftBytes = Math.min(work.pageMb() * MB, work.mb() * MB - doneBytes);
        blockedUntil = world.seconds() + work.pageSeconds();
        page.drop(page.total());
      }
      if (!begun || world.seconds() < blockedUntil) {
        return;
      }
      boolean array = work.arrayMb() > 0;
      double got = allocate(array ? work.arrayMb() * MB : Math.min(bytes, pageLeftBytes), array);
      pageLeftBytes -= got;
      doneBytes += got;
      result.eden += work.keeps() * got;
      page.eden += (1 - work.keeps()) * got;
      if (task != null && doneBytes >= work.mb() * MB) {
        task.client.seconds.add(world.seconds() + World.STEP_SECONDS - task.atSeconds);
        end();
      }
    }

    @Override
    void fail() {
      task.client.failed++;
      end();
    }

    private void end() {
      for (Data data : List.of(result, page)) {
        data.drop(data.total());
        world.heap.alive.remove(data);
      }
      connections++;
      task.client.running--;
      task.client.waited += waitedSeconds > waitedBefore ? 1 : 0;
      if (task.client.intervalSeconds == 0) {
        queue.add(new Submitted(task.client, world.seconds()));
      }
      task = null;
      tell(AllocPacerRuntime.JOB_ENDS, null, 0);
    }
  }
}
