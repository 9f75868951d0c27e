package dev.allocpacer.it.pacing;

import dev.allocpacer.Pacing;
import dev.allocpacer.it.safety.InAgentsJvm;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.net.Proxy;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Real servers with a limit on their threads. Prints "done" if what it checks holds. */
public final class NestedRequests {
  private static volatile Object sink;

  private NestedRequests() {}

  /** Takes {@code selector} or {@code throwing}. */
  public static void main(String[] args) throws Exception {
    InAgentsJvm.awaitAgent();
    if (args[0].equals("selector")) {
      serveOnJettysSelector();
    } else {
      throwFromAServlet();
    }
    System.out.println("done");
    System.exit(0);
  }

  private static void allocate(int kilobytes) {
    for (int i = 0; i < kilobytes; i++) {
      sink = new byte[1008];
    }
  }

  /**
   * A handler that says it never blocks is run by the selector, which then must not wait. With no
   * reserved thread to take its place, the selector runs every such handler itself.
   */
  private static void serveOnJettysSelector() throws Exception {
    QueuedThreadPool pool = new QueuedThreadPool();
    pool.setReservedThreads(0);
    Server server = new Server(pool);
    // A server whose handlers may change treats all of them as blocking.
    server.setDynamic(false);
    ServerConnector connector = new ServerConnector(server, 1, 1);
    connector.setHost("127.0.0.1");
    server.addConnector(connector);
    server.setHandler(
        new Handler.Abstract.NonBlocking() {
          @Override
          public boolean handle(Request request, Response response, Callback done) {
            Pacing.Scope scope = Pacing.scope("limited");
            try (scope) {
              allocate(2000);
            }
            System.out.println("waited " + scope.waited());
            done.succeeded();
            return true;
          }
        });
    server.start();
    for (int i = 0; i < 5; i++) {
      server.getURI().toURL().openConnection(Proxy.NO_PROXY).getInputStream().close();
    }
  }

  /** With no pool around them, only the servlet's own end tells that a request is over. */
  private static void throwFromAServlet() throws Exception {
    HttpServlet servlet =
        new HttpServlet() {
          @Override
          protected void service(HttpServletRequest request, HttpServletResponse response) {
            allocate(8 << 10);
            throw new IllegalStateException("the application's");
          }
        };
    for (int i = 0; i < 3; i++) {
      try {
        ServletRequest request = talkative(HttpServletRequest.class);
        ServletResponse response = talkative(HttpServletResponse.class);
        servlet.service(request, response);
      } catch (IllegalStateException expected) {
        System.out.println("caught " + expected.getMessage());
      }
    }
  }

  private static <T> T talkative(Class<T> type) {
    return type.cast(
        java.lang.reflect.Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              System.out.println("asked for " + method.getName());
              return "/export";
            }));
  }
}
