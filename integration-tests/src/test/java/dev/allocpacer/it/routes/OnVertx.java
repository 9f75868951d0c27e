package dev.allocpacer.it.routes;

import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.ext.web.Router;

public final class OnVertx {
  private OnVertx() {}

  public static int start(String name) {
    Vertx vertx = Vertx.vertx(new VertxOptions().setWorkerPoolSize(Servers.THREADS));
    Router router = Router.router(vertx);
    router.get("/" + name + "/light/:id").blockingHandler(call -> call.end(Work.light()), false);
    router.get("/" + name + "/heavy").blockingHandler(call -> call.end(Work.heavy()), false);
    return vertx
        .createHttpServer()
        .requestHandler(router)
        .listen(0, Servers.HOST)
        .await()
        .actualPort();
  }
}
