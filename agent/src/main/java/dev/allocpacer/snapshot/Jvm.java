package dev.allocpacer.snapshot;

import org.jspecify.annotations.Nullable;

/**
 * Which JVM a snapshot describes.
 *
 * @param application the main class or jar, without its arguments, which may hold secrets
 * @param memoryLimitBytes the container's, or else the machine's memory; null until it is known
 * @param residentBytes the physical memory that the process takes; null except on Linux
 */
public record Jvm(
    long pid,
    String javaVersion,
    String application,
    long startEpochMillis,
    long maxHeapBytes,
    @Nullable Long memoryLimitBytes,
    @Nullable Long residentBytes) {
  /** A JVM whose resident memory is not known. */
  public Jvm(
      long pid,
      String javaVersion,
      String application,
      long startEpochMillis,
      long maxHeapBytes,
      @Nullable Long memoryLimitBytes) {
    this(pid, javaVersion, application, startEpochMillis, maxHeapBytes, memoryLimitBytes, null);
  }

  public Jvm withMemoryLimit(long bytes) {
    return new Jvm(
        pid, javaVersion, application, startEpochMillis, maxHeapBytes, bytes, residentBytes);
  }

  public Jvm withResident(@Nullable Long bytes) {
    return new Jvm(
        pid, javaVersion, application, startEpochMillis, maxHeapBytes, memoryLimitBytes, bytes);
  }
}
