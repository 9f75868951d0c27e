package dev.allocpacer.it.workload;

/** The heavy side of a {@link FieldCase} or an incident. Its constructor loads the live data. */
public interface FieldPattern {
  /** Starts the heavy work, and returns. */
  void start();

  default int warmupSeconds() {
    return 2;
  }

  default boolean admitsRequest() {
    return true;
  }

  /** Makes room for the result. Must not allocate. */
  default void release() {}
}
