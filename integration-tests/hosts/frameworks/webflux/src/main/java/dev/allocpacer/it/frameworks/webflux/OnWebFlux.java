package dev.allocpacer.it.frameworks.webflux;

import dev.allocpacer.it.frameworks.work.Work;
import java.io.IOException;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.web.context.WebServerApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Annotated and functional handlers. The suspending ones are in Kotlin. */
@SpringBootApplication(proxyBeanMethods = false)
@RestController
public class OnWebFlux {
  @GetMapping("/api/light/{id}")
  Mono<String> light() {
    return Mono.fromCallable(Work::light).subscribeOn(Schedulers.boundedElastic());
  }

  @GetMapping("/api/heavy")
  Mono<String> heavy() {
    return Mono.fromCallable(Work::heavy).subscribeOn(Schedulers.boundedElastic());
  }

  @PostMapping("/api/upload")
  Mono<String> upload(@RequestBody String body) {
    return light();
  }

  @GetMapping("/api/parallel")
  Mono<String> parallel() {
    return Mono.fromCallable(Work::light).subscribeOn(Schedulers.parallel());
  }

  @Bean
  RouterFunction<ServerResponse> functional() {
    return RouterFunctions.route()
        .GET("/api/functional/{id}", request -> ServerResponse.ok().bodyValue(Work.light()))
        .build();
  }

  public static void main(String[] args) throws IOException {
    WebServerApplicationContext context =
        (WebServerApplicationContext)
            SpringApplication.run(
                OnWebFlux.class,
                "--server.address=" + Work.HOST,
                "--server.port=0",
                "--spring.main.banner-mode=off",
                "--logging.level.root=warn");
    Work.serve(context.getWebServer().getPort());
  }
}
