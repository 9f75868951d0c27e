package dev.allocpacer.it.frameworks.quarkus;

import dev.allocpacer.it.frameworks.work.Work;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;

/** Resource methods on a worker, and one that begins on the event loop. */
@Path("/api")
public class Api {
  @GET
  @Path("light/{id}")
  public String light(String id) {
    return Work.light();
  }

  @GET
  @Path("heavy")
  public String heavy() {
    return Work.heavy();
  }

  @GET
  @Path("uni")
  public Uni<String> uni() {
    return Uni.createFrom()
        .item(Work::light)
        .runSubscriptionOn(Infrastructure.getDefaultWorkerPool());
  }
}
