package dev.allocpacer.it.safety;

import static dev.allocpacer.it.safety.Verdicts.assertDoneAndPaced;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.mockito.Mockito;

class OtherAgentsIT {
  /** Only this thread is limited, so that the other agent's own start is not slowed. */
  private static final String LIMIT = "limit=limited:" + InAgentsJvm.LOW_RATE;

  public static final class Work implements Runnable {
    @Override
    public void run() {
      for (int i = 0; i < InAgentsJvm.CHURN_ARRAYS; i++) {
        InAgentsJvm.sink = new byte[InAgentsJvm.CHURN_ARRAY_BYTES];
      }
    }
  }

  static final class UsesAPool {
    public static void main(String[] args) throws Exception {
      InAgentsJvm.awaitAgent();
      ExecutorService pool = Executors.newSingleThreadExecutor(task -> new Thread(task, "limited"));
      pool.submit(new Work()).get();
      pool.shutdown();
      System.out.println("done");
    }
  }

  static final class UsesMocks {
    public static void main(String[] args) throws InterruptedException {
      InAgentsJvm.awaitAgent();
      Work mock = Mockito.mock(Work.class);
      mock.run();
      Mockito.verify(mock).run();
      List<?> list = Mockito.mock(ArrayList.class);
      Mockito.when(list.size()).thenReturn(7);
      // Mockito has retransformed this class, whose real instances must still have their hooks.
      InAgentsJvm.onThread("limited", new Work());
      System.out.println(list.size() == 7 ? "done" : "not mocked");
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void jacocoRecordsCoverage(boolean oursFirst) throws IOException {
    Outcome outcome =
        beside("org.jacoco.agent", "=destfile=jacoco.exec", oursFirst).main(UsesAPool.class).run();
    assertDoneAndPaced(outcome);
    assertThat(
            Files.readString(outcome.folder().resolve("jacoco.exec"), StandardCharsets.ISO_8859_1))
        .contains("OtherAgentsIT$Work");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void mockitoMocksFinalAndJdkClasses(boolean oursFirst) {
    assertDoneAndPaced(
        beside("mockito-core", "", oursFirst)
            .libraries("mockito-core", "byte-buddy*", "objenesis")
            .main(UsesMocks.class)
            .run());
  }

  /** The tests of routes run the two agents in the other order. */
  @Test
  void openTelemetryInstrumentsTheSameExecutor() {
    Outcome outcome =
        beside("opentelemetry-javaagent", "", false)
            .property("otel.traces.exporter", "none")
            .property("otel.metrics.exporter", "none")
            .property("otel.logs.exporter", "none")
            .property("otel.resource.providers.aws.enabled", false)
            .property("otel.resource.providers.gcp.enabled", false)
            .property("otel.resource.providers.azure.enabled", false)
            .main(UsesAPool.class)
            .run();
    assertDoneAndPaced(outcome);
    assertThat(outcome.stderr()).contains("opentelemetry-javaagent").doesNotContain("ERROR");
  }

  private static Fork beside(String library, String options, boolean oursFirst) {
    Fork fork = Fork.on(oursFirst ? Jdk.oldest() : Jdk.newest());
    String theirs = "-javaagent:" + Build.library(library) + options;
    return oursFirst
        ? fork.agentWithReport(LIMIT).flags(theirs)
        : fork.flags(theirs).agentWithReport(LIMIT);
  }
}
