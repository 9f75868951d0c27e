package dev.allocpacer.it.cost;

import dev.allocpacer.it.bench.EmptyAgent;
import dev.allocpacer.it.harness.Build;
import java.nio.file.Path;
import java.util.List;

/** What a program runs under. */
enum Side {
  NONE("no agent"),
  EMPTY("an empty agent"),
  OTEL("OpenTelemetry"),
  IDLE("idle"),
  ARMED("armed"),
  GOOGLE("allocation-instrumenter");

  /** Arms every hook, and no thread comes near it. */
  static final String HUGE_LIMIT = "limit=1000GB/s";

  final String label;

  Side(String label) {
    this.label = label;
  }

  /** Only Google's agent may fail, since it does not run every program on every JDK. */
  void excuse(IllegalStateException failure) {
    if (this != GOOGLE) {
      throw failure;
    }
    System.err.println(label + ": " + failure.toString().lines().findFirst().orElse(""));
  }

  List<String> flags(Path jar) {
    return switch (this) {
      case NONE -> List.of();
      case EMPTY -> List.of("-javaagent:" + EmptyAgent.writeJarIn(Build.newFolder("empty")));
      case OTEL ->
          List.of(
              "-javaagent:" + Build.library("opentelemetry-javaagent"),
              "-Dotel.traces.exporter=none",
              "-Dotel.metrics.exporter=none",
              "-Dotel.logs.exporter=none",
              "-Dotel.resource.providers.aws.enabled=false",
              "-Dotel.resource.providers.gcp.enabled=false",
              "-Dotel.resource.providers.azure.enabled=false");
      case IDLE -> List.of("-javaagent:" + jar + "=report=none");
      case ARMED -> List.of("-javaagent:" + jar + "=report=none," + HUGE_LIMIT);
      case GOOGLE -> {
        // Its manifest finds the jar for the boot class path only under its versioned name.
        Path peer = Build.library("java-allocation-instrumenter");
        yield List.of("-Xbootclasspath/a:" + peer, "-javaagent:" + peer, "-Dsampler=true");
      }
    };
  }
}
