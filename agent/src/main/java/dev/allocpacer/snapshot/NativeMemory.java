package dev.allocpacer.snapshot;

/**
 * Resident memory outside the heap, direct buffers, the JVM's classes and code, and mapped files.
 * The figures are estimates, and are 0 where the operating system does not tell.
 *
 * @param grownBytes by how much the peak exceeds the first reading
 * @param growing it has risen of late
 */
public record NativeMemory(long usedBytes, long peakBytes, long grownBytes, boolean growing) {
  public static final NativeMemory NONE = new NativeMemory(0, 0, 0, false);
}
