package dev.allocpacer.it.routes;

import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** Jetty 9 to 12. */
public final class OnJetty {
  /** An acceptor and a selector. */
  private static final int LEASED_THREADS = 2;

  private OnJetty() {}

  public static int start(String name) throws Exception {
    QueuedThreadPool pool = new QueuedThreadPool(Servers.THREADS + LEASED_THREADS, 1);
    pool.setReservedThreads(0);
    Server server = new Server(pool);
    ServerConnector connector = new ServerConnector(server, 1, 1);
    connector.setHost(Servers.HOST);
    server.addConnector(connector);
    String servlets = name.equals("jetty12") ? "org.eclipse.jetty.ee10" : "org.eclipse.jetty";
    Class<?> type = Class.forName(servlets + ".servlet.ServletContextHandler");
    Object context = type.getConstructor().newInstance();
    String servlet = name.matches("jetty(9|10)") ? ".JavaxServlet" : ".JakartaServlet";
    for (String mapping : new String[] {"/light/*", "/heavy"}) {
      type.getMethod("addServlet", String.class, String.class)
          .invoke(context, OnJetty.class.getPackageName() + servlet, "/" + name + mapping);
    }
    Server.class.getMethod("setHandler", Handler.class).invoke(server, context);
    server.start();
    return connector.getLocalPort();
  }
}
