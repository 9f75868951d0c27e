package dev.allocpacer.pacing.sim;

import dev.allocpacer.hook.AllocPacerRuntime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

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

    /** For how long a task keeps its result before it ends, as for a slow client. */
    double holdSeconds;

    /** Whether it computes meanwhile. */
    boolean computes;

    /** The garbage that it makes meanwhile, as a worker does that has loaded its state. */
    double garbageMbPerSecond;

    /** Whether a task may take its next step, which may depend on other tasks. */
    Predicate<Run> tie = run -> true;

    private final List<Run> open = new ArrayList<>();
    private Work work;
    private double intervalSeconds;
    private double dueSeconds;

    double p99() {
      List<Double> sorted = seconds.stream().sorted().toList();
      return sorted.isEmpty() ? Double.POSITIVE_INFINITY : sorted.get(sorted.size() * 99 / 100);
    }

    /** Returns the longest time that a task has taken, or has been open for. */
    double slowestSeconds() {
      double ended = seconds.stream().mapToDouble(each -> each).max().orElse(0);
      return open.stream().mapToDouble(Run::ageSeconds).reduce(ended, Math::max);
    }

    /** Returns how many of its open tasks have come further than this share of their bytes. */
    int countBeyond(double progress) {
      return (int) open.stream().filter(run -> run.progress() > progress + 1e-6).count();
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

  /** One task, from its submission on. */
  final class Run {
    private final Client client;
    private final double atSeconds;
    private double doneBytes;

    private Run(Client client, double atSeconds) {
      this.client = client;
      this.atSeconds = atSeconds;
      client.open.add(this);
    }

    /** Returns the share of its bytes that it has allocated. */
    double progress() {
      return doneBytes / (client.work.mb() * ModelHeap.MB);
    }

    private double ageSeconds() {
      return world.seconds() + World.STEP_SECONDS - atSeconds;
    }
  }

  final List<Client> clients = new ArrayList<>();
  private final World world;
  private final List<Worker> workers = new ArrayList<>();
  private final Deque<Run> queue = new ArrayDeque<>();

  /** If limited, a task takes one at its first line and keeps it to its end. */
  int connections = Integer.MAX_VALUE;

  Pool(World world, String name, int threads) {
    this.world = world;
    for (int i = 0; i < threads; i++) {
      workers.add(new Worker(name + "-" + i));
    }
  }

  int size() {
    return workers.size();
  }

  boolean has(Thread thread) {
    return workers.stream().anyMatch(worker -> worker.thread == thread);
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
      queue.add(new Run(client, world.seconds()));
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
        queue.add(new Run(client, client.dueSeconds));
        client.dueSeconds += client.intervalSeconds;
      }
    }
  }

  private final class Worker extends ModelThread {
    private final Data result = new Data();
    private final Data page = new Data();
    private Run task;
    private boolean begun;
    private double waitedBefore;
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
      cpuNanos += task != null && task.client.computes && task.progress() >= 1 ? 1_000_000 : 0;
      return task != null
          && (world.seconds() >= blockedUntil || makesGarbage())
          && (begun ? task.client.tie.test(task) : connections > 0);
    }

    private boolean makesGarbage() {
      return task.progress() >= 1
          && task.client.garbageMbPerSecond > 0
          && world.seconds() < blockedUntil;
    }

    private void begin() {
      begun = true;
      connections--;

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
      if (makesGarbage()) {
        allocate(task.client.garbageMbPerSecond * MB * World.STEP_SECONDS, false);
        return;
      }
      if (begun && task.progress() >= 1) {
        finish();
        return;
      }
      Work work = task.client.work;
      if (begun && pageLeftBytes <= 0) {
        pageLeftBytes = Math.min(work.pageMb() * MB, work.mb() * MB - task.doneBytes);
        blockedUntil = world.seconds() + work.pageSeconds();
        page.drop(page.total());
      }
      if (!begun || world.seconds() < blockedUntil) {
        return;
      }
      boolean array = work.arrayMb() > 0;
      double got = allocate(array ? work.arrayMb() * MB : Math.min(bytes, pageLeftBytes), array);
      pageLeftBytes -= got;

      result.eden += work.keeps() * got;
      page.eden += (1 - work.keeps()) * got;
      if (task != null) {
        task.doneBytes += got;
        if (task.progress() >= 1) {
          blockedUntil = world.seconds() + task.client.holdSeconds;
          if (task.client.holdSeconds == 0 && task.client.tie.test(task)) {
            finish();
          }
        }
      }
    }

    private void finish() {
      task.client.seconds.add(task.ageSeconds());
      end();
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
      task.client.open.remove(task);
      task.client.running--;
      task.client.waited += waitedSeconds > waitedBefore ? 1 : 0;
      if (task.client.intervalSeconds == 0) {
        queue.add(new Run(task.client, world.seconds()));
      }
      task = null;
      tell(AllocPacerRuntime.JOB_ENDS, null, 0);
    }
  }
}
