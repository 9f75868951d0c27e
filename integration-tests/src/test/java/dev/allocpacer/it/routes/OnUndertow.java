package dev.allocpacer.it.routes;

import io.undertow.Undertow;
import io.undertow.servlet.Servlets;
import io.undertow.servlet.api.DeploymentInfo;
import io.undertow.servlet.api.DeploymentManager;
import jakarta.servlet.ServletException;
import java.net.InetSocketAddress;

public final class OnUndertow {
  private OnUndertow() {}

  public static int start(String name) throws ServletException {
    DeploymentInfo deployment =
        Servlets.deployment()
            .setClassLoader(OnUndertow.class.getClassLoader())
            .setContextPath("/")
            .setDeploymentName(name)
            .addServlet(
                Servlets.servlet(JakartaServlet.class)
                    .addMappings("/undertow/light/*", "/undertow/heavy"));
    DeploymentManager manager = Servlets.newContainer().addDeployment(deployment);
    manager.deploy();
    Undertow server =
        Undertow.builder()
            .addHttpListener(0, Servers.HOST)
            .setWorkerThreads(Servers.THREADS)
            .setHandler(manager.start())
            .build();
    server.start();
    return ((InetSocketAddress) server.getListenerInfo().get(0).getAddress()).getPort();
  }
}
