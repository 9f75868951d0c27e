package dev.allocpacer.it.workload;

import java.util.List;
import java.util.Locale;

/** The patterns of {@link FieldCases}, each rebuilt from public bug reports. */
public enum FieldCase {
  /** One thread a core allocates arrays of arrayKb flat out, into Shenandoah's own pacer. */
  EQUAL_ALLOCATORS("-Xmx256m"),
  /** Bursts of short-lived huge arrays leave G1 no region to evacuate into. */
  HUMONGOUS_BURSTS("-Xms512m -Xmx512m"),
  /** Work is refused above 95 % use of the heap, so nothing starts a collection. */
  BREAKER("-Xms512m -Xmx512m -XX:G1ReservePercent=25 -XX:InitiatingHeapOccupancyPercent=30"),
  /** Uploads are buffered whole; a few fit, twelve at once do not. */
  UPLOADS("-Xmx512m"),
  /** A producer outruns a pool with an unbounded queue. Ends at the first OutOfMemoryError. */
  BACKLOG(
      "-Xms512m -Xmx512m -Xmn256m -XX:G1HeapRegionSize=4m -XX:G1ReservePercent=25"
          + " -XX:InitiatingHeapOccupancyPercent=30"),
  /** Native inflation holds off the collection that would clear a cache of soft references. */
  GC_LOCKER("-Xmx512m -XX:MaxGCPauseMillis=100 -XX:+UseStringDeduplication"),
  /** Each stream leaves two direct buffers to the cleaner. Try -XX:+DisableExplicitGC too. */
  DIRECT("-Xms512m -Xmx512m -XX:MaxDirectMemorySize=128m");

  private final String flags;

  FieldCase(String flags) {
    this.flags = flags;
  }

  /** Returns the JVM flags with which the pattern shows, apart from the choice of collector. */
  public List<String> flags() {
    return List.of(flags.split(" "));
  }

  /** Returns the name on the command line, such as {@code gc-locker}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
