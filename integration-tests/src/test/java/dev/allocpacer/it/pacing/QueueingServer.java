package dev.allocpacer.it.pacing;

import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.catalina.Context;
import org.apache.catalina.startup.Tomcat;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;

/**
 * Serves heavy and light requests on one pool of Jetty's or Tomcat's until a thread is seen to wait
 * for its turn before the application's code has begun, and prints the frame that it waits in.
 */
public final class QueueingServer {
  private static final Object[] cache = new Object[1_200_000];
  private static volatile Object sink;

  private QueueingServer() {}

  public static void main(String[] args) throws Exception {
    Arrays.setAll(cache, i -> new byte[64]);
    int port = args[0].equals("jetty") ? startJetty() : startTomcat();
    ExecutorService clients = Executors.newCachedThreadPool();
    for (String what : new String[] {"status", "export", "export", "export", "export"}) {
      clients.execute(() -> request(port, what));
    }
    while (true) {
      Thread.getAllStackTraces().forEach(QueueingServer::endIfQueuedEarly);
      Thread.sleep(20);
    }
  }

  private static void endIfQueuedEarly(Thread thread, StackTraceElement[] stack) {
    // A request queues as it begins, or once routes are read, as it gets its route.
    List<String> methods = Arrays.stream(stack).map(StackTraceElement::getMethodName).toList();
    if (methods.contains("queueIfHeavy")
        && !methods.contains("startJob")
        && String.valueOf(LockSupport.getBlocker(thread)).equals("TURN")) {
      Stream<String> classes = Arrays.stream(stack).map(StackTraceElement::getClassName);
      System.out.println(
          classes.filter(name -> name.matches("(org|jakarta)[.].*")).findFirst().orElseThrow());
      Runtime.getRuntime().halt(0);
    }
  }

  /** Four exports do not fit beside the cache, and each keeps its rows while collections look. */
  private static void serve(String path) {
    Object[] rows = new Object[path.endsWith("export") ? 36_000 : 20];
    for (int i = 0; i < rows.length; i++) {
      rows[i] = new byte[1000];
      LockSupport.parkNanos(i % 1000 == 999 ? 10_000_000 : 0);
    }
    sink = rows[rows.length - 1];
  }

  private static int startJetty() throws Exception {
    Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    server.setHandler(
        new Handler.Abstract() {
          @Override
          public boolean handle(Request request, Response response, Callback done) {
            serve(request.getHttpURI().getPath());
            done.succeeded();
            return true;
          }
        });
    server.start();
    return server.getURI().getPort();
  }

  private static int startTomcat() throws Exception {
    Tomcat tomcat = new Tomcat();
    tomcat.setPort(0);
    tomcat.getConnector().setProperty("address", "127.0.0.1");
    Context context = tomcat.addContext("", null);
    HttpServlet servlet =
        new HttpServlet() {
          @Override
          protected void doGet(HttpServletRequest request, HttpServletResponse response) {
            serve(request.getRequestURI());
          }
        };
    // A route with light requests too could not queue before their first line.
    Tomcat.addServlet(context, "orders", servlet).addMapping("*.export");
    context.addServletMappingDecoded("*.status", "orders");
    tomcat.start();
    return tomcat.getConnector().getLocalPort();
  }

  private static void request(int port, String what) {
    try {
      while (true) {
        String path = "/orders/" + ThreadLocalRandom.current().nextInt() + "/all." + what;
        URI.create("http://127.0.0.1:" + port + path).toURL().openStream().close();
        LockSupport.parkNanos(2_000_000);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
