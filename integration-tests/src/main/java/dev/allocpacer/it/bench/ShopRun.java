package dev.allocpacer.it.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import dev.allocpacer.it.workload.ShopLoad;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * The shop under {@link ShopLoad}, when both have ended.
 *
 * <pre>{@code
 * Fork server = Fork.on(jdk).gc(Gc.G1).flags(ShopRun.HEAP).gcLog().agentWithReport();
 * ShopRun run = ShopRun.of(server, jdk, ShopRun.Phase.EXPORTS, List.of("-Dwarmup=3"));
 * }</pre>
 *
 * @param line what the load printed
 */
public record ShopRun(Outcome server, JsonNode line) {
  /** Holds a few exports at a time. */
  public static final String HEAP = "-Xmx160m";

  /** Needs Java 21. */
  public static final String VIRTUAL_THREADS = "-Dspring.threads.virtual.enabled=true";

  /** The yardstick: lets one heavy request run at a time, and is told which those are. */
  public static final String SEMAPHORE = "-Dshop.bulkhead=1";

  /** What {@link ShopLoad} measures. */
  public enum Phase {
    EXPORTS,
    MIXED
  }

  /** Starts the shop in a JVM that is described but for its program, loads it, and ends it. */
  public static ShopRun of(Fork server, Jdk jdk, Phase phase, List<String> loadProperties) {
    Duration timeout = Duration.ofMinutes(5);
    String jar = Build.root().resolve("integration-tests/shop/target/shop.jar").toString();
    try (Child shop = server.timeout(timeout).launch("-jar", jar).start()) {
      shop.awaitThat("the shop's start", () -> shop.stdout().contains("Started Shop"));
      String port = Files.readString(shop.folder().resolve("port")).strip();
      Outcome load =
          Fork.on(jdk, server.folder().resolve("load"))
              .gc(Gc.SERIAL)
              .flags("-Xmx128m", "-XX:TieredStopAtLevel=1")
              .flags(loadProperties)
              .timeout(timeout)
              .main(ShopLoad.class, port, phase.name().toLowerCase(Locale.ROOT))
              .run();
      // A shop whose heap is full may never finish its shutdown.
      return new ShopRun(shop.terminate(Duration.ofSeconds(15)), load.jsonLine());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Counts the requests of the measured phase that failed, and exports that never ended. */
  public long errors() {
    return figures().errors();
  }

  /** Counts those of the measured phase. The server needs {@link Fork#gcLog}. */
  public long fullCollections() {
    return figures().full();
  }

  private Figures figures() {
    return Figures.of(line, server.gcLog(), null, true);
  }
}
