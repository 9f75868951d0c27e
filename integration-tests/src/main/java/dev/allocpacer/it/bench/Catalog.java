package dev.allocpacer.it.bench;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.workload.FieldCase;
import dev.allocpacer.it.workload.FieldCases;
import dev.allocpacer.it.workload.HardCase;
import dev.allocpacer.it.workload.HardCases;
import dev.allocpacer.it.workload.Load;
import dev.allocpacer.it.workload.NoisyNeighbour;
import dev.allocpacer.it.workload.ShopLoad;
import dev.allocpacer.it.workload.Stampede;
import dev.allocpacer.it.workload.healthy.AbortFits;
import dev.allocpacer.it.workload.healthy.Barrier;
import dev.allocpacer.it.workload.healthy.CacheReload;
import dev.allocpacer.it.workload.healthy.ConnectionPool;
import dev.allocpacer.it.workload.healthy.DatabaseImport;
import dev.allocpacer.it.workload.healthy.ForkJoin;
import dev.allocpacer.it.workload.healthy.MonitorRing;
import dev.allocpacer.it.workload.healthy.ParallelStreams;
import dev.allocpacer.it.workload.healthy.Pipeline;
import dev.allocpacer.it.workload.healthy.SelfCall;
import dev.allocpacer.it.workload.healthy.SkewedPartitions;
import dev.allocpacer.it.workload.healthy.SlowDownloads;
import dev.allocpacer.it.workload.healthy.SlowServer;
import dev.allocpacer.it.workload.healthy.SmallServer;
import dev.allocpacer.it.workload.healthy.SocketPeers;
import dev.allocpacer.it.workload.healthy.SoftCache;
import dev.allocpacer.it.workload.healthy.Stages;
import dev.allocpacer.it.workload.incident.Incident;
import dev.allocpacer.it.workload.incident.Incidents;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every program that the benchmark command can run, with the JVM flags that belong to it. */
final class Catalog {
  private static final int OLDEST_JDK = 17;
  private static final int VIRTUAL_THREADS_JDK = 21;
  private static final String VIRTUAL = "virtual";

  private static final Map<String, Program> PROGRAMS = new LinkedHashMap<>();

  static {
    addHealthy();
    add("noisy", launch -> inNoisyHeap(launch, NoisyNeighbour.class));
    add("service", Catalog::service);
    add("stampede", launch -> launch.alone(List.of("-Xmx512m"), Stampede.class));
    for (String phase : List.of("exports", "mixed")) {
      add("shop-" + phase, launch -> shop(launch, phase, false));
      add("shop-" + phase + "-" + VIRTUAL, launch -> shop(launch, phase, true));
    }
    for (HardCase each : HardCase.values()) {
      add(each.label(), launch -> hardCase(launch, each));
    }
    for (FieldCase each : FieldCase.values()) {
      add(
          "field-" + each.label(),
          launch -> launch.alone(each.flags(), FieldCases.class, each.label()));
    }
    for (Incident each : Incident.values()) {
      add(
          "incident-" + each.label(),
          launch -> launch.alone(each.flags(), Incidents.class, each.label()));
    }
    for (Host host : Host.values()) {
      add(host.label(), host);
    }
    for (Application application : Application.values()) {
      add(application.label(), application);
    }
  }

  private Catalog() {}

  static Program named(String name) {
    Program program = PROGRAMS.get(name);
    if (program == null) {
      throw new IllegalArgumentException(
          "'" + name + "' is not a workload; they are " + String.join(", ", PROGRAMS.keySet()));
    }
    return program;
  }

  static List<String> names() {
    return List.copyOf(PROGRAMS.keySet());
  }

  private static void addHealthy() {
    healthy("stages", Stages.class, "-Xmx512m");
    healthy("pipeline", Pipeline.class, "-Xmx512m");
    healthy("barrier", Barrier.class, "-Xmx512m");
    healthy("slow-server", SlowServer.class, "-Xmx1g");
    healthy("monitor-ring", MonitorRing.class, "-Xmx512m");
    healthy("socket-peers", SocketPeers.class, "-Xmx512m");
    healthy("skewed-partitions", SkewedPartitions.class, "-Xmx512m");
    healthy("fork-join", ForkJoin.class, "-Xmx256m");
    healthy("parallel-streams", ParallelStreams.class, "-Xmx256m");
    healthy("self-call", SelfCall.class, "-Xmx256m");
    healthy("connection-pool", ConnectionPool.class, "-Xmx256m");
    healthy("slow-downloads", SlowDownloads.class, "-Xmx512m");
    healthy("cache-reload", CacheReload.class, "-Xmx256m");
    add(
        "database-import",
        launch -> {
          launch.fork().libraries("h2");
          return launch.alone(List.of("-Xmx128m"), DatabaseImport.class);
        });
    healthy("soft-cache", SoftCache.class, "-Xmx1g");
    healthy("abort-fits", AbortFits.class, "-Xmx512m -Dallocpacer.abort=export");
    healthy("small-server", SmallServer.class, "-Xmx32m");
    healthy(
        "metaspace",
        SmallServer.class,
        "-Xmx128m -XX:MaxMetaspaceSize=8m -XX:+ExitOnOutOfMemoryError"
            + " -DidleMillis=0 -DliveMb=0 -DservingMillis=4000");
  }

  private static void healthy(String name, Class<?> mainClass, String flags) {
    add(name, launch -> launch.alone(List.of(flags.split(" ")), mainClass));
  }

  private static void add(String name, Program.Launcher launcher) {
    int minJdk = name.endsWith(VIRTUAL) ? VIRTUAL_THREADS_JDK : OLDEST_JDK;
    PROGRAMS.put(name, new Program(name, minJdk, launcher));
  }

  private static Launch.Ended hardCase(Launch launch, HardCase chosen) {
    if (chosen == HardCase.DIRECT) {
      launch.fork().flags("-XX:MaxDirectMemorySize=128m");
    }
    return inNoisyHeap(launch, HardCases.class, chosen.label());
  }

  private static Launch.Ended inNoisyHeap(Launch launch, Class<?> mainClass, String... arguments) {
    launch.fixHeap("640m");
    return launch.alone(List.of("-XX:+AlwaysPreTouch"), mainClass, arguments);
  }

  private static Launch.Ended service(Launch launch) {
    launch.fixHeap(launch.platform().gc() == Gc.G1 ? "300m" : "448m");
    launch
        .fork()
        .libraries(Build.JETTY_H2_JACKSON)
        // By name, because Jetty is not on this JVM's class path.
        .main(Load.class.getPackageName() + ".ReportService", "port.txt");
    return launch.driven(server -> server.awaitLine("port="), Load.class, "");
  }

  private static Launch.Ended shop(Launch launch, String phase, boolean virtualThreads) {
    launch
        .fork()
        .flags("-Xmx160m")
        .property("spring.threads.virtual.enabled", virtualThreads)
        .launch("-jar", Build.root().resolve("integration-tests/shop/target/shop.jar").toString());
    return launch.driven(Catalog::awaitShop, ShopLoad.class, phase);
  }

  private static String awaitShop(Child shop) {
    shop.awaitThat("the shop's start", () -> shop.stdout().contains("Started Shop"));
    try {
      return Files.readString(shop.folder().resolve("port")).strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
