package dev.allocpacer.snapshot;

/**
 * Which JVM a snapshot describes.
 *
 * @param application the main class or jar, without its arguments, which may hold secrets
 */
public record Jvm(
    long pid, String javaVersion, String application, long startEpochMillis, long maxHeapBytes) {}
