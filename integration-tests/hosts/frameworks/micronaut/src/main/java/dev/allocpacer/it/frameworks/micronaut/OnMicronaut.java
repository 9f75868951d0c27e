package dev.allocpacer.it.frameworks.micronaut;

import dev.allocpacer.it.frameworks.work.Work;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.runtime.Micronaut;
import io.micronaut.runtime.server.EmbeddedServer;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Controllers on an executor and on the event loop. */
@Controller("/api")
public class OnMicronaut {
  @Get("/light/{id}")
  @ExecuteOn(TaskExecutors.IO)
  String light(String id) {
    return Work.light();
  }

  @Get("/heavy")
  @ExecuteOn(TaskExecutors.IO)
  String heavy() {
    return Work.heavy();
  }

  @Get("/loop{?page}")
  String loop() {
    return Work.light();
  }

  @Get("/report")
  @ExecuteOn(TaskExecutors.IO)
  String report() {
    List<String> rows = new ArrayList<>();
    for (int page = 0; page < Work.PAGES; page++) {
      rows.addAll(Work.page(page));
    }
    return "rows " + rows.size();
  }

  public static void main(String[] args) throws IOException {
    Map<String, Object> properties =
        Map.of(
            "micronaut.server.host",
            Work.HOST,
            "micronaut.server.port",
            -1,
            "micronaut.executors.io.type",
            "fixed",
            "micronaut.executors.io.number-of-threads",
            Integer.getInteger("threads", Work.THREADS));
    Work.serve(
        Micronaut.build(args)
            .banner(false)
            .properties(properties)
            .start()
            .getBean(EmbeddedServer.class)
            .getPort());
  }
}
