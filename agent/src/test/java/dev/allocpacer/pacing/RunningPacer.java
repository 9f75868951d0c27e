package dev.allocpacer.pacing;

import dev.allocpacer.config.Settings;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.sensor.HeapSensor;
import dev.allocpacer.hook.AllocPacerBridge;
import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.log.Log;
import dev.allocpacer.pacing.signal.PacerEvents;
import dev.allocpacer.pacing.thread.OpenScope;
import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Waits;
import dev.allocpacer.threads.Host;
import dev.allocpacer.threads.JvmHost;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A pacer in the test's own JVM, with the hook called by hand in place of rewritten sites. */
final class RunningPacer implements AutoCloseable, PacerEvents {
  static volatile Object sink;

  final List<String> lines = new CopyOnWriteArrayList<>();
  final Pacer pacer;
  private final AtomicInteger ticks = new AtomicInteger();

  /** Runs in each of the controller's ticks. */
  volatile Runnable onRead = () -> {};

  /** The use of the heap that the controller sees. */
  volatile long usedBytes;

  RunningPacer(String options) {
    this(options, Collector.SERIAL, 1L << 30, 0);
  }

  /** Takes the heap that the controller is to see. */
  RunningPacer(String options, Collector collector, long maxBytes, long firstUsedBytes) {
    this(options, collector, new JvmHost(maxBytes), firstUsedBytes);
  }

  private RunningPacer(String options, Collector collector, Host host, long firstUsedBytes) {
    usedBytes = firstUsedBytes;
    HeapSensor sensor =
        heap -> {
          heap.maxBytes = host.maxHeapBytes();
          heap.usedBytes = usedBytes;
          onRead.run();
        };
    Log log = new Log(Log.Level.WARN, lines::add);
    pacer = new Pacer(Settings.parse(options), log, collector, sensor, host, this);
    pacer.prepare();
    pacer.start();
  }

  /** Its clock stands still, so no task seems blocked however late its thread is scheduled. */
  static RunningPacer timeless(String options, long maxBytes, long usedBytes) {
    Host real = new JvmHost(maxBytes);
    long now = real.nanoTime();
    Object host =
        Proxy.newProxyInstance(
            Host.class.getClassLoader(),
            new Class<?>[] {Host.class},
            (proxy, method, arguments) ->
                method.getName().equals("nanoTime") ? now : method.invoke(real, arguments));
    return new RunningPacer(options, Collector.SERIAL, (Host) host, usedBytes);
  }

  static void allocate(int kilobytes) {
    for (int i = 0; i < kilobytes; i++) {
      sink = new byte[AllocPacerHook.array1(1008)];
    }
  }

  /** Opens a scope as the Pacing class does; null opens a no-wait scope. */
  static OpenScope open(String name) {
    return (OpenScope) AllocPacerBridge.SCOPES_V1.get().apply(name);
  }

  /** Runs the body on a new thread of this name, and rethrows what it throws. */
  static void on(String threadName, Runnable body) throws Exception {
    start(threadName, body).get();
  }

  static Future<?> start(String threadName, Runnable body) {
    ExecutorService thread = Executors.newSingleThreadExecutor(run -> new Thread(run, threadName));
    Future<?> result = thread.submit(body);
    thread.shutdown();
    return result;
  }

  static void await(BooleanSupplier condition) {
    while (!condition.getAsBoolean() && !Thread.currentThread().isInterrupted()) {
      LockSupport.parkNanos(2_000_000);
    }
  }

  /** Returns once a tick has both begun and ended. */
  void awaitTick() {
    int before = ticks.get();
    await(() -> ticks.get() >= before + 2);
  }

  Waits waits() {
    return pacer.view().pacing();
  }

  Allocator allocator(String name) {
    return pacer.view().allocators().stream()
        .filter(allocator -> allocator.name().equals(name))
        .findFirst()
        .orElseThrow();
  }

  @Override
  public void ticked(long nanos) {
    ticks.incrementAndGet();
  }

  @Override
  public void waited(long nanos) {}

  @Override
  public void close() {
    pacer.stop();
  }
}
