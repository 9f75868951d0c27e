package dev.allocpacer.it.bench;

import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.workload.BurstLoad;
import dev.allocpacer.it.workload.LookupLoad;
import java.nio.file.Path;
import java.util.Locale;
import java.util.regex.Pattern;

/** A small application on a large framework. {@code mvn package -Phosts} builds them. */
enum Application implements Program.Launcher {
  /** Spring for GraphQL on Tomcat: one route is light or heavy by its body. */
  GRAPHQL_ORDERS("graphql", "384m"),
  /** Quarkus REST and ImageIO: a heavy request takes one array of 72 MB. */
  QUARKUS_THUMBNAILS("quarkus", "512m"),
  /** Spring WebFlux: a heavy request runs as 300 small pieces. */
  WEBFLUX_REPORT("webflux", "512m"),
  /** The same server under nothing but small requests. */
  WEBFLUX_LOOKUPS("webflux", "512m"),
  /** Kotlin on WebFlux: a heavy request suspends for each page, and reads it on a dispatcher. */
  COROUTINES_REPORT("frameworks/webflux", "256m"),
  /** Micronaut: a heavy request runs on the executor for blocking work. */
  MICRONAUT_REPORT("frameworks/micronaut", "256m");

  /** What the applications print when they serve. */
  private static final Pattern PORT =
      Pattern.compile("(?:started on port |(?m:^port )|Listening on: http://[\\d.]+:)(\\d+)\\D");

  private final String module;
  private final String maxHeap;

  Application(String module, String maxHeap) {
    this.module = module;
    this.maxHeap = maxHeap;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  @Override
  public void requireBuilt() {
    Host.builtTarget(module);
  }

  @Override
  public Launch.Ended run(Launch launch) {
    Path target = Host.builtTarget(module);
    Fork fork = launch.fork().flags("-Xmx" + maxHeap);
    if (this == QUARKUS_THUMBNAILS) {
      Photos.writeTo(fork.folder().resolve("photos"));
      fork.property("java.awt.headless", true)
          .launch("-jar", target.resolve("quarkus-app/quarkus-run.jar").toString());
    } else {
      fork.classPath(target.resolve("classes"), target.resolve("jars/*"))
          .property("threads", 24)
          .main(mainClass(), "--server.address=127.0.0.1", "--server.port=0");
    }
    return this == WEBFLUX_LOOKUPS
        ? launch.driven(Application::awaitPort, LookupLoad.class, "/payments/7")
        : launch.driven(Application::awaitPort, BurstLoad.class, label());
  }

  private String mainClass() {
    return switch (this) {
      case GRAPHQL_ORDERS -> "orders.Orders";
      case COROUTINES_REPORT -> "dev.allocpacer.it.frameworks.webflux.OnWebFlux";
      case MICRONAUT_REPORT -> "dev.allocpacer.it.frameworks.micronaut.OnMicronaut";
      default -> "ledger.Ledger";
    };
  }

  private static String awaitPort(Child server) {
    server.awaitThat("the server's start", () -> PORT.matcher(server.stdout()).find());
    return PORT.matcher(server.stdout()).results().findFirst().orElseThrow().group(1);
  }
}
