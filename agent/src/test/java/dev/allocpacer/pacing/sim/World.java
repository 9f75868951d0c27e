package dev.allocpacer.pacing.sim;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.pacing.SimulatedPacer;
import dev.allocpacer.pacing.control.Canary;
import dev.allocpacer.pacing.safety.StackCheck;
import dev.allocpacer.rate.Reason;
import dev.allocpacer.threads.Host;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.ToDoubleFunction;

/**
 * A JVM in steps of a millisecond: modelled threads, processors and a collector, around the real
 * controller, shares, admission, credit and waits. The same seed gives the same run.
 */
final class World implements Host {
  static final double STEP_SECONDS = 0.001;
  private static final double BYTES_PER_PROCESSOR_SECOND = 1500 * ModelHeap.MB;

  final ModelHeap heap;
  double notificationDelaySeconds = 0.05;

  /** How often the controller finds no processor at a step when it is due. */
  double controllerLateness = 0.3;

  // Since the last call of measureFromHere.
  int outOfMemoryErrors;
  int aborts;
  double armedSeconds;
  double pausedSeconds;
  int ticks;

  /** The garbage with which the agent has brought young collections forward. */
  int hurriedMb;

  final Set<String> reasons = new HashSet<>();

  private final SplittableRandom random;
  private final List<ModelThread> threads = new ArrayList<>();
  private final Map<Long, ModelThread> byId = new HashMap<>();
  private final List<Pool> pools = new ArrayList<>();
  private final Map<ModelThread, Long> countersAtStart = new HashMap<>();
  private final Deque<Double> notifications = new ArrayDeque<>();
  private final List<ModelThread> running = new ArrayList<>();
  private SimulatedPacer pacer;
  private ModelThread current;
  private BooleanSupplier collection;
  private long steps;
  private long tickDueNanos;
  private long canaryDueNanos;

  private long troublesPosted;
  private long troublesAtStart;
  private double startSeconds;
  private boolean armed;

  World(ModelHeap heap, long seed) {
    this.heap = heap;
    random = new SplittableRandom(seed);
  }

  /** Adds the agent, with these options. Call it before adding threads. */
  World paced(String options) {
    pacer =
        new SimulatedPacer(
            options,
            this,
            heap.collector,
            heap,
            heap,
            atBoundary -> current.safe ? StackCheck.Finding.CLEAR : StackCheck.Finding.EVENT_LOOP,
            wait -> current.beginWait(wait));
    return this;
  }

  SimulatedPacer pacer() {
    return pacer;
  }

  void add(ModelThread thread) {
    threads.add(thread);
    byId.put(thread.id, thread);
  }

  Pool pool(String name, int size) {
    Pool pool = new Pool(this, name, size);
    pools.add(pool);
    if (pacer != null) {
      pacer.countThreads(name + "-0", size);
    }
    return pool;
  }

  void tell(ModelThread thread, int event, Object subject, long bytes) {
    if (pacer != null) {
      current = thread;
      pacer.on(event, subject, bytes);
    }
  }

  World measureFromHere() {
    outOfMemoryErrors = 0;
    aborts = 0;
    armedSeconds = 0;
    pausedSeconds = 0;
    ticks = 0;
    reasons.clear();
    troublesAtStart = heap.troubles;
    startSeconds = seconds();
    pools.forEach(pool -> pool.clients.forEach(Pool.Client::restart));
    for (ModelThread thread : threads) {
      thread.waitedSeconds = 0;
      thread.stalledSeconds = 0;
      countersAtStart.put(thread, thread.counter);
    }
    return this;
  }

  long troubles() {
    return heap.troubles - troublesAtStart;
  }

  /** Returns the rate of the threads whose names begin so. */
  double mbPerSecond(String name) {
    return sum(name, thread -> thread.counter - countersAtStart.getOrDefault(thread, 0L))
        / ModelHeap.MB
        / (seconds() - startSeconds);
  }

  double waitedSeconds(String name) {
    return sum(name, thread -> thread.waitedSeconds);
  }

  double stalledSeconds(String name) {
    return sum(name, thread -> thread.stalledSeconds);
  }

  private double sum(String name, ToDoubleFunction<ModelThread> figure) {
    return threads.stream()
        .filter(each -> each.thread.getName().startsWith(name))
        .mapToDouble(figure)
        .sum();
  }

  boolean isIn(Reason reason) {
    return pacer.status().reason().equals(reason.phrase());
  }

  boolean wasIn(Reason reason) {
    return reasons.contains(reason.phrase());
  }

  double seconds() {
    return steps * STEP_SECONDS;
  }

  boolean armed() {
    return armed;
  }

  World run(double duration) {
    for (long end = steps + Math.round(duration / STEP_SECONDS); steps < end; steps++) {
      heap.nowNanos = nanoTime();
      pools.forEach(Pool::submitDue);
      armedSeconds += armed ? STEP_SECONDS : 0;
      if (heap.pauseSeconds > 0) {
        heap.pauseSeconds = Math.max(0, heap.pauseSeconds - STEP_SECONDS);
        pausedSeconds += STEP_SECONDS;
      } else {
        heap.advance(STEP_SECONDS, random);
        if (pacer != null) {
          control();
          runCanary();
        }
        runThreads();
      }
    }
    return this;
  }

  private void control() {
    for (; troublesPosted < heap.troubles; troublesPosted++) {
      notifications.add(seconds() + notificationDelaySeconds);
    }
    while (!notifications.isEmpty() && notifications.peek() <= seconds()) {
      notifications.remove();
      pacer.noteTrouble();
    }
    if (collection == null && pacer.requests().pending()) {
      collection = heap.beginCollection();
    } else if (collection != null && collection.getAsBoolean()) {
      collection = null;
      pacer.requests().serve();
    }
    if ((nanoTime() >= tickDueNanos || pacer.isWoken())
        && random.nextDouble() >= controllerLateness) {
      tickDueNanos = nanoTime() + pacer.tick();
      ticks++;
      reasons.add(pacer.status().reason());
    }
  }

  private void runCanary() {
    Canary canary = pacer.canary();
    if (canary.hurries()) {
      for (int i = 0; i < 4 && heap.pauseSeconds == 0; i++) {
        heap.allocate(ModelHeap.MB);
        hurriedMb++;
      }
    }
    if (canary.isMeasuring() && nanoTime() >= canaryDueNanos && heap.hasRoomForCanary()) {
      canaryDueNanos = nanoTime() + canary.passed();
    }
  }

  private void runThreads() {
    running.clear();
    for (ModelThread thread : threads) {
      boolean wants = thread.wantsToRun();
      if (thread.isWaiting()) {
        thread.waitedSeconds += STEP_SECONDS;
      } else if (wants) {
        running.add(thread);
      }
    }
    double share = Math.min(1, (double) heap.processors / running.size());
    // Whoever runs first gets the last free memory, so they take turns at it.
    int first = running.isEmpty() ? 0 : random.nextInt(running.size());
    for (int i = 0; i < running.size() && heap.pauseSeconds == 0; i++) {
      running
          .get((first + i) % running.size())
          .run(share * BYTES_PER_PROCESSOR_SECOND * STEP_SECONDS);
    }
  }

  @Override
  public long nanoTime() {
    return steps * 1_000_000;
  }

  @Override
  public long maxHeapBytes() {
    return (long) heap.max;
  }

  @Override
  public int processors() {
    return heap.processors;
  }

  @Override
  public Thread currentThread() {
    return current.thread;
  }

  @Override
  public long allocatedBytes() {
    return current.counter;
  }

  @Override
  public long allocatedBytes(long threadId) {
    return byId.get(threadId).counter;
  }

  @Override
  public long cpuNanos(long threadId) {
    return byId.get(threadId).cpuNanos;
  }

  @Override
  public boolean isVirtual(Thread thread) {
    return false;
  }

  @Override
  public boolean isCarrier(Thread thread) {
    return false;
  }

  @Override
  public boolean isAlive(Thread thread) {
    return true;
  }

  @Override
  public boolean isRunnable(Thread thread) {
    return running.contains(byId.get(AllocPacerHook.idOf(thread)));
  }

  @Override
  public int poolCapacity(Thread thread) {
    return pools.stream().filter(pool -> pool.has(thread)).mapToInt(Pool::size).sum();
  }

  @Override
  public void unpark(Thread thread) {
    byId.get(AllocPacerHook.idOf(thread)).unpark();
  }

  @Override
  public void arm(boolean on) {
    armed = on;
  }
}
