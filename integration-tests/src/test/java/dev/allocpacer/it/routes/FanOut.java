package dev.allocpacer.it.routes;

import com.sun.net.httpserver.HttpServer;
import dev.allocpacer.it.workload.KeepAliveClient;
import dev.allocpacer.it.workload.VirtualThreads;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A server whose routes hand their work over, each in another way. A line on stdin starts it. */
public final class FanOut {
  static final int REQUESTS = 3;
  static final int PIECES = 4;
  static final int PIECE_BYTES = 400_000;

  private static final int CHUNK_BYTES = 1000;
  private static final ExecutorService POOL = Executors.newFixedThreadPool(PIECES);
  private static final ScheduledThreadPoolExecutor TIMER = new ScheduledThreadPoolExecutor(1);
  private static final ForkJoinPool FORK_JOIN = new ForkJoinPool(PIECES);
  private static final CountDownLatch ANSWERED = new CountDownLatch(1);
  private static final List<Future<?>> OUTLIVING = new ArrayList<>();

  private FanOut() {}

  public static void main(String[] args) throws Exception {
    TIMER.setRemoveOnCancelPolicy(true);
    Map<String, Callable<Object>> routes = new LinkedHashMap<>();
    routes.put("/pool", () -> fanOut(() -> POOL.submit(FanOut::piece)));
    routes.put(
        "/timer", () -> fanOut(() -> TIMER.schedule(FanOut::piece, 1, TimeUnit.MILLISECONDS)));
    routes.put("/future", () -> fanOut(() -> CompletableFuture.supplyAsync(FanOut::piece)));
    routes.put("/fork", () -> FORK_JOIN.submit(() -> fanOut(FanOut::forked)).get());
    routes.put("/chain", () -> chain(PIECES).get());
    if (Runtime.version().feature() >= 21) {
      routes.put("/virtual", () -> fanOut(FanOut::onVirtualThread));
    }
    routes.put("/cancelled", FanOut::cancelled);
    routes.put("/outliving", FanOut::outliving);
    HttpServer server = HttpServer.create(new InetSocketAddress(Servers.HOST, 0), 0);
    routes.forEach((path, work) -> serve(server, path, work));
    server.setExecutor(Executors.newSingleThreadExecutor());
    server.start();

    System.in.read();
    KeepAliveClient client = new KeepAliveClient(server.getAddress().getPort());
    for (String path : routes.keySet()) {
      for (int i = 0; i < REQUESTS; i++) {
        client.get(path);
      }
    }
    // The server's one thread takes this only when the last request has ended.
    ((ExecutorService) server.getExecutor()).submit(ANSWERED::countDown).get();
    for (Future<?> work : OUTLIVING) {
      work.get();
    }
    System.exit(0);
  }

  private static void serve(HttpServer server, String path, Callable<Object> work) {
    server.createContext(
        path,
        exchange -> {
          try {
            work.call();
          } catch (Exception e) {
            throw new IOException(e);
          }
          exchange.sendResponseHeaders(200, -1);
        });
  }

  private static Object piece() {
    for (int bytes = 0; bytes < PIECE_BYTES; bytes += CHUNK_BYTES) {
      Work.sink = new byte[CHUNK_BYTES];
    }
    return "piece";
  }

  private static Object fanOut(Callable<Future<?>> start) throws Exception {
    List<Future<?>> pieces = new ArrayList<>();
    while (pieces.size() < PIECES) {
      pieces.add(start.call());
    }
    for (Future<?> piece : pieces) {
      piece.get();
    }
    return pieces;
  }

  /** The result is no fork-join task, so the thread that waits for it cannot run it itself. */
  private static Future<?> forked() {
    FutureTask<Object> piece = new FutureTask<>(FanOut::piece);
    ForkJoinTask.adapt(piece).fork();
    return piece;
  }

  private static CompletableFuture<Object> chain(int pieces) {
    return pieces == 0
        ? CompletableFuture.completedFuture("end")
        : CompletableFuture.supplyAsync(FanOut::piece, POOL).thenCompose(done -> chain(pieces - 1));
  }

  private static Future<?> onVirtualThread() throws ReflectiveOperationException {
    FutureTask<Object> piece = new FutureTask<>(FanOut::piece);
    VirtualThreads.factory().newThread(piece).start();
    return piece;
  }

  private static Object cancelled() {
    Future<?> timeout = TIMER.schedule(FanOut::piece, 1, TimeUnit.HOURS);
    WeakReference<Object> watched = new WeakReference<>(timeout);
    timeout.cancel(false);
    timeout = null;
    // Wakes the timer's thread, which may still be looking at the cancelled work.
    CompletableFuture.runAsync(() -> {}, TIMER).join();
    System.gc();
    System.out.println("cancelled work is " + (watched.refersTo(null) ? "gone" : "kept"));
    return watched;
  }

  private static Object outliving() {
    return OUTLIVING.add(
        POOL.submit(
            () -> {
              ANSWERED.await();
              return piece();
            }));
  }
}
