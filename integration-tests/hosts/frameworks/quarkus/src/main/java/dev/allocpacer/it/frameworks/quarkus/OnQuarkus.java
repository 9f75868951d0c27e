package dev.allocpacer.it.frameworks.quarkus;

import dev.allocpacer.it.frameworks.work.Work;
import io.quarkus.runtime.QuarkusApplication;
import io.quarkus.runtime.annotations.QuarkusMain;
import io.quarkus.vertx.http.HttpServer;
import jakarta.inject.Inject;
import java.io.IOException;

/** Runs once Quarkus listens. */
@QuarkusMain
public class OnQuarkus implements QuarkusApplication {
  private final HttpServer server;

  @Inject
  OnQuarkus(HttpServer server) {
    this.server = server;
  }

  @Override
  public int run(String... args) throws IOException {
    Work.serve(server.getPort());
    return 0;
  }
}
