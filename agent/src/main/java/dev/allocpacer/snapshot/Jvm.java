package dev.allocpacer.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * Which JVM a snapshot describes.
 *
 * @param application the main class or jar, without its arguments, which may hold secrets
 * @param memoryLimitBytes the container's, or else the machine's memory; null until it is known
 */
public record Jvm(
    long pid,
    String javaVersion,
    String application,
    long startEpochMillis,
    long maxHeapBytes,
    @Nullable Long memoryLimitBytes) {

  public Jvm withMemoryLimit(long bytes) {
    return new Jvm(pid, javaVersion, application, startEpochMillis, maxHeapBytes, bytes);
  }
}
