package dev.allocpacer.it.routes;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import java.io.File;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The frameworks that {@link Servers} can run. */
enum Server {
  JDK("OnJdk", "/", "jspecify"),
  TOMCAT9("OnTomcat", "/*", "tomcat9-*"),
  TOMCAT10("OnTomcat", "/*", "{tomcat-embed-core,jakarta.annotation-api}"),
  JETTY9("OnJetty", "/*", "{jetty9-*,javax.servlet-api}"),
  JETTY10("OnJetty", "/*", "{jetty10-*,slf4j-api}"),
  JETTY11("OnJetty", "/*", "{jetty11-*,slf4j-api}"),
  JETTY12("OnJetty", "/*", "{jetty-*,jakarta.servlet-api,slf4j-api}"),
  UNDERTOW("OnUndertow", "/*", "{undertow-*,xnio-*,jboss-*,wildfly-*,jakarta.*}"),
  JERSEY(
      "OnJersey",
      "/{id}",
      "{jersey-*,hk2-*,jakarta.*,javassist,aopalliance-*,osgi-*,tomcat-embed-core}"),
  VERTX("OnVertx", "/:id", "{vertx-*,netty-*,jackson-core}"),
  GRPC("OnGrpc", "", "{grpc-*,guava,failureaccess,perfmark-api}"),
  SPRING("OnSpring", "/{id}", Build.SPRING_BOOT.replace("{", "{opentelemetry-[acs]*,"));

  private final String starter;
  private final String lightPattern;
  private final String libraries;

  Server(String starter, String lightPattern, String libraries) {
    this.starter = Server.class.getPackageName() + "." + starter;
    this.lightPattern = lightPattern;
    this.libraries = libraries;
  }

  /** Returns its port. */
  int startIn(Child jvm) {
    String classPath =
        Stream.concat(
                Build.libraries(libraries).stream(),
                Stream.of(Build.target().resolve("test-classes")))
            .map(Path::toString)
            .collect(Collectors.joining(File.pathSeparator));
    jvm.send("start " + this + " " + starter + " " + classPath);
    return Integer.parseInt(jvm.awaitLine("port of " + this + " "));
  }

  String lightRoute() {
    return route("/light" + lightPattern);
  }

  String heavyRoute() {
    return route("/heavy");
  }

  private String route(String pattern) {
    return (this == GRPC ? "" : "GET /") + this + pattern;
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
