package dev.allocpacer.it.frameworks.cxf;

import dev.allocpacer.it.frameworks.work.Work;
import jakarta.jws.WebService;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.apache.cxf.BusFactory;
import org.apache.cxf.jaxrs.JAXRSServerFactoryBean;
import org.apache.cxf.jaxws.JaxWsServerFactoryBean;
import org.apache.cxf.transport.servlet.CXFNonSpringServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** CXF's servlet on Jetty, with a REST resource and a SOAP service. */
public final class OnCxf {
  /** An acceptor and a selector. */
  private static final int LEASED_THREADS = 2;

  /** The root resource. */
  @Path("/api")
  public static class Api {
    @GET
    @Path("light/{id}")
    public String light() {
      return Work.light();
    }

    @GET
    @Path("heavy")
    public String heavy() {
      return Work.heavy();
    }

    @Path("orders/{id}")
    public Order order() {
      return new Order();
    }
  }

  /** A sub-resource. */
  public static class Order {
    @GET
    @Path("lines")
    public String lines() {
      return Work.light();
    }
  }

  /** The SOAP service. */
  @WebService(serviceName = "Orders", targetNamespace = "urn:orders")
  public static class Orders {
    public String find() {
      return Work.light();
    }
  }

  private OnCxf() {}

  public static void main(String[] args) throws Exception {
    QueuedThreadPool pool = new QueuedThreadPool(Work.THREADS + LEASED_THREADS, 1);
    pool.setReservedThreads(0);
    Server server = new Server(pool);
    ServerConnector connector = new ServerConnector(server, 1, 1);
    connector.setHost(Work.HOST);
    server.addConnector(connector);
    CXFNonSpringServlet servlet = new CXFNonSpringServlet();
    servlet.setBus(BusFactory.getDefaultBus());
    ServletContextHandler context = new ServletContextHandler();
    context.addServlet(servlet, "/*");
    server.setHandler(context);
    server.start();

    JAXRSServerFactoryBean rest = new JAXRSServerFactoryBean();
    rest.setServiceBean(new Api());
    rest.setAddress("/");
    rest.create();
    JaxWsServerFactoryBean soap = new JaxWsServerFactoryBean();
    soap.setServiceBean(new Orders());
    soap.setAddress("/soap");
    soap.create();
    Work.serve(connector.getLocalPort());
  }
}
