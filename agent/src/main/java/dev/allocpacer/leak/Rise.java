package dev.allocpacer.leak;

/**
 * A rise of the live data that is still going on.
 *
 * @param sinceMillis the JVM's uptime when it began
 * @param grownBytes by how much the data has grown since
 * @param liveBytes the live data now
 * @param collections how many collections of the whole heap have ended since
 */
public record Rise(
    long sinceMillis, long grownBytes, long liveBytes, double bytesPerSecond, long collections) {}
