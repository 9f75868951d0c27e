package dev.allocpacer.it.routes;

import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.startup.Tomcat;
import org.glassfish.jersey.server.ResourceConfig;
import org.glassfish.jersey.servlet.ServletContainer;

@Path("jersey")
public final class OnJersey {
  @GET
  @Path("light/{id}")
  public String light() {
    return Work.light();
  }

  @GET
  @Path("/heavy/")
  public String heavy() {
    return Work.heavy();
  }

  public static int start(String name) throws LifecycleException {
    Tomcat tomcat = OnTomcat.create(name);
    Context context = tomcat.addContext("", null);
    Tomcat.addServlet(context, name, new ServletContainer(new ResourceConfig(OnJersey.class)))
        .setLoadOnStartup(1);
    context.addServletMappingDecoded("/*", name);
    tomcat.start();
    return tomcat.getConnector().getLocalPort();
  }
}
