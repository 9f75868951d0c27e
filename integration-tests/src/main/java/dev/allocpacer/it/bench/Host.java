package dev.allocpacer.it.bench;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.workload.VertxLoad;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A large server with one kind of load. {@code mvn package -Phosts} builds them. */
enum Host implements Program.Launcher {
  VERTX_WORKER("VertxServer", "-Xms256m -Xmx256m"),
  VERTX_LOOP("VertxServer", "-Xms256m -Xmx256m"),
  VERTX_BOTH("VertxServer", "-Xms256m -Xmx256m"),
  HAZELCAST_QUERY("HazelcastMember", "-Xms300m -Xmx300m"),
  HAZELCAST_UPDATE("HazelcastMember", "-Xms230m -Xmx230m"),
  SPARK_BATCH("SparkJobs", "-Xmx900m"),
  SPARK_MIXED("SparkJobs", "-Xmx900m");

  /** What Spark's own launcher opens. */
  private static final List<String> OPEN_TO_SPARK =
      List.of(
          "java.lang",
          "java.lang.invoke",
          "java.lang.reflect",
          "java.io",
          "java.net",
          "java.nio",
          "java.util",
          "java.util.concurrent",
          "java.util.concurrent.atomic",
          "jdk.internal.ref",
          "sun.nio.ch",
          "sun.nio.cs",
          "sun.util.calendar");

  private final String mainClass;
  private final String heap;

  Host(String mainClass, String heap) {
    this.mainClass = mainClass;
    this.heap = heap;
  }

  /** Returns the name on the command line: the server, and the argument that chooses its load. */
  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  @Override
  public Launch.Ended run(Launch launch) {
    configure(launch.fork());
    // The other servers' clients run in the server's JVM.
    return server().equals("vertx")
        ? launch.driven(server -> server.awaitLine("port="), VertxLoad.class, load())
        : launch.embedded();
  }

  @Override
  public void requireBuilt() {
    builtTarget(server());
  }

  /** Returns the target folder of one of the hosts' modules, and throws if it is not built. */
  static Path builtTarget(String module) {
    Path target = Build.root().resolve("integration-tests/hosts/" + module + "/target");
    if (!Files.isDirectory(target.resolve("jars"))) {
      throw new IllegalArgumentException(
          "the " + module + " server is not built: mvn package -Phosts -DskipTests builds it");
    }
    return target;
  }

  private void configure(Fork fork) {
    if (server().equals("spark")) {
      OPEN_TO_SPARK.forEach(name -> fork.flags("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
      fork.flags("--enable-native-access=ALL-UNNAMED")
          .property("io.netty.tryReflectionSetAccessible", true)
          .property("spark.local.dir", fork.folder())
          .env("SPARK_LOCAL_IP", "127.0.0.1")
          // These two are for executors in JVMs of their own.
          .env("SPARK_HOME", target().toString())
          .env("SPARK_SCALA_VERSION", "2.13");
    }
    fork.flags(heap.split(" "))
        .classPath(target().resolve("classes"), target().resolve("jars/*"))
        .main("dev.allocpacer.it.hosts." + server() + "." + mainClass, load());
  }

  private String load() {
    return label().substring(server().length() + 1);
  }

  private String server() {
    return label().substring(0, label().indexOf('-'));
  }

  private Path target() {
    return builtTarget(server());
  }
}
