package dev.allocpacer.frameworks;

import java.util.List;

/** The sites of all frameworks. Advice names one by its place in the list. */
public final class RouteSites {
  public static final List<RouteSite> ALL =
      List.of(
          new Servlets.Service("javax", Servlets.JAVAX_SERVICE),
          new Servlets.Service("jakarta", Servlets.JAKARTA_SERVICE),
          new Tomcat.KeepAlive(),
          new SpringMvc.Handler(),
          new SpringJobs.Scheduled(),
          new SpringJobs.Async(),
          new Jersey.Resource(),
          new JdkHttpServer(),
          new Grpc.Delivery("halfClosed"),
          new Grpc.Delivery("messagesAvailable"),
          new Grpc.Handler(),
          new WebFlux.Delivery(),
          new WebFlux.Handler(),
          new Quarkus.Chain(),
          new Quarkus.Resource(),
          new Micronaut(),
          new Cxf.Resource(),
          new Cxf.Operation(),
          new Vertx.BlockingHandler());

  /** Classes that load with a server whose site would load only with its first request. */
  public static final List<String> HERALDS = List.of(JdkHttpServer.SERVER, Grpc.SERVER);

  private RouteSites() {}
}
