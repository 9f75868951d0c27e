package dev.allocpacer.it.routes;

import org.apache.catalina.Context;
import org.apache.catalina.LifecycleException;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.startup.Tomcat;
import org.apache.catalina.webresources.TomcatURLStreamHandlerFactory;
import org.apache.tomcat.util.modeler.Registry;

/** Tomcat 9 or 10. */
public final class OnTomcat {
  private OnTomcat() {}

  public static int start(String name) throws LifecycleException {
    Tomcat tomcat = create(name);
    Context context = tomcat.addContext("", null);
    String servlet = name.equals("tomcat9") ? ".JavaxServlet" : ".JakartaServlet";
    Tomcat.addServlet(context, "work", OnTomcat.class.getPackageName() + servlet);
    context.addServletMappingDecoded("/" + name + "/light/*", "work");
    context.addServletMappingDecoded("/" + name + "/heavy", "work");
    tomcat.start();
    return tomcat.getConnector().getLocalPort();
  }

  static Tomcat create(String name) {
    shareJvm();
    Tomcat tomcat = new Tomcat();
    tomcat.setBaseDir(name);
    tomcat.setPort(0);
    tomcat.getHost().setParentClassLoader(OnTomcat.class.getClassLoader());
    Connector connector = tomcat.getConnector();
    connector.setProperty("address", Servers.HOST);
    connector.setProperty("minSpareThreads", "1");
    connector.setProperty("maxThreads", Integer.toString(Servers.THREADS));
    return tomcat;
  }

  static void shareJvm() {
    TomcatURLStreamHandlerFactory.disable();
    Registry.disableRegistry();
  }
}
