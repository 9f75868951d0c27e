package dev.allocpacer.it.routes;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.allocpacer.it.workload.KeepAliveClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * One heavy request is admitted and pauses. The piece of a second is then held on a pool's only
 * thread, which first a light request needs and then the admitted one. A line on stdin starts it.
 */
public final class FullPool {
  private static final ExecutorService POOL = Executors.newSingleThreadExecutor();
  private static final CompletableFuture<Object> ADMITTED = new CompletableFuture<>();
  private static final CompletableFuture<Object> GO_ON = new CompletableFuture<>();

  private FullPool() {}

  public static void main(String[] args) throws Exception {
    Thread worker = POOL.submit(Thread::currentThread).get();
    HttpServer server = HttpServer.create(new InetSocketAddress(Servers.HOST, 0), 0);
    server.createContext("/heavy/first", answer(FullPool::pauseAndHandOver));
    server.createContext("/heavy/later", answer(() -> inPool(Work::heavy)));
    server.createContext("/light", answer(() -> inPool(Work::light)));
    server.setExecutor(Executors.newCachedThreadPool());
    server.start();
    int port = server.getAddress().getPort();

    System.in.read();
    CompletableFuture<?> first = get(port, "/heavy/first");
    ADMITTED.join();
    CompletableFuture<?> second = get(port, "/heavy/later");
    awaitHeld(worker);
    get(port, "/light").join();
    System.out.println("the light request is answered");

    CompletableFuture<?> third = get(port, "/heavy/later");
    awaitHeld(worker);
    GO_ON.complete("go on");
    CompletableFuture.allOf(first, second, third).join();
    System.out.println("all are answered");
    System.exit(0);
  }

  private static Object pauseAndHandOver() {
    ADMITTED.complete(Work.heavy());
    GO_ON.join();
    return inPool(Work::light);
  }

  private static Object inPool(Supplier<Object> work) {
    return CompletableFuture.supplyAsync(work, POOL).join();
  }

  /** An idle worker waits without a time limit, and the agent's waits have one. */
  private static void awaitHeld(Thread worker) throws InterruptedException {
    while (worker.getState() != Thread.State.TIMED_WAITING) {
      Thread.sleep(5);
    }
  }

  private static HttpHandler answer(Supplier<Object> work) {
    return exchange -> {
      Work.sink = work.get();
      exchange.sendResponseHeaders(200, -1);
    };
  }

  private static CompletableFuture<?> get(int port, String path) {
    return CompletableFuture.runAsync(
        () -> {
          try {
            new KeepAliveClient(port).get(path);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        },
        work -> new Thread(work).start());
  }
}
