package dev.allocpacer.it.routes;

import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.context.Scope;
import io.opentelemetry.sdk.trace.ReadableSpan;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import jakarta.servlet.Filter;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.web.context.WebServerApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;
import org.springframework.web.servlet.mvc.method.annotation.StreamingResponseBody;

/** Spring Boot with jobs, and a span around each request. */
@SpringBootConfiguration
@EnableAutoConfiguration
@EnableAsync
@EnableScheduling
@Import({OnSpring.Jobs.class, OnSpring.Api.class})
public class OnSpring {
  /** Makes the work of an asynchronous result far more than what Spring allocates around it. */
  static final int LIGHTS_IN_RESULT = 8;

  public static class Jobs {
    @Scheduled(fixedDelay = 200)
    public void tick() {
      Work.light();
    }

    @Async
    public CompletableFuture<String> later() {
      return CompletableFuture.completedFuture(Work.light());
    }
  }

  @RestController
  @RequestMapping("/spring")
  public static class Api {
    private final Jobs jobs;

    Api(Jobs jobs) {
      this.jobs = jobs;
    }

    @GetMapping("/light/{id}")
    String light() {
      return jobs.later().join() + Work.light();
    }

    @GetMapping("/callable")
    Callable<String> callable() {
      return Api::result;
    }

    @GetMapping("/deferred")
    DeferredResult<String> deferred() {
      DeferredResult<String> deferred = new DeferredResult<>();
      ForkJoinPool.commonPool().execute(() -> deferred.setResult(result()));
      return deferred;
    }

    @GetMapping("/streamed")
    StreamingResponseBody streamed() {
      return out -> out.write(result().getBytes(StandardCharsets.UTF_8));
    }

    private static String result() {
      for (int i = 0; i < LIGHTS_IN_RESULT; i++) {
        Work.light();
      }
      return "result";
    }

    @GetMapping("/heavy")
    String heavy() {
      return Work.heavy();
    }
  }

  @Bean
  @SuppressWarnings("try") // A scope is only opened and closed.
  Filter spans() {
    Tracer tracer = SdkTracerProvider.builder().build().get("test");
    return (request, response, chain) -> {
      Span span = tracer.spanBuilder("request").startSpan();
      try (Scope current = span.makeCurrent()) {
        chain.doFilter(request, response);
      }
      System.out.println("span " + ((ReadableSpan) span).toSpanData().getAttributes().asMap());
    };
  }

  public static int start(String name) {
    OnTomcat.shareJvm();
    WebServerApplicationContext context =
        (WebServerApplicationContext)
            SpringApplication.run(
                OnSpring.class,
                "--spring.application.name=" + name,
                "--server.address=" + Servers.HOST,
                "--server.port=0",
                "--server.tomcat.threads.min-spare=1",
                "--server.tomcat.threads.max=" + Servers.THREADS,
                "--logging.level.root=warn");
    return context.getWebServer().getPort();
  }
}
