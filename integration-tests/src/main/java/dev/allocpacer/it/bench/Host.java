package dev.allocpacer.it.bench;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Fork;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** A large server with one kind of load. {@code mvn package -Phosts} builds them. */
enum Host {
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

  static Optional<Host> named(String label) {
    return Arrays.stream(values()).filter(host -> host.label().equals(label)).findFirst();
  }

  /** Returns the name on the command line: the server, and the argument that chooses its load. */
  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  String load() {
    return label().substring(server().length() + 1);
  }

  /** Whether the clients run in the server's JVM. */
  boolean isEmbedded() {
    return !server().equals("vertx");
  }

  void requireBuilt() {
    if (!Files.isDirectory(target().resolve("jars"))) {
      throw new IllegalArgumentException(
          label() + " is not built: mvn package -Phosts -DskipTests builds it");
    }
  }

  Fork configure(Fork fork) {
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
    return fork.flags(heap.split(" "))
        .classPath(target().resolve("classes"), target().resolve("jars/*"))
        .main("dev.allocpacer.it.hosts." + server() + "." + mainClass, load());
  }

  private String server() {
    return label().substring(0, label().indexOf('-'));
  }

  private Path target() {
    return Build.root().resolve("integration-tests/hosts/" + server() + "/target");
  }
}
