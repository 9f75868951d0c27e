package dev.allocpacer.leak;

import java.util.function.ObjLongConsumer;

/** The places in the JVM's code at which new objects are sampled. */
public interface Probes {

  /**
   * Puts the probes in, which may wait for room in the heap. The listener is given each sampled
   * object and its size, on the thread that allocated it. Such an object refers to no other. A size
   * of 0 tells of a new soft reference instead.
   */
  void insert(ObjLongConsumer<Object> listener);

  /** Takes the mean number of bytes between two samples. */
  void setInterval(long bytes);

  /** Stops the sampling at once. The probes stay in the code. */
  void disconnect();

  /** Gives the classes their code back, which may wait for room in the heap. */
  void remove();

  /** Tells whether a class, by its dotted name, is the application's own. */
  boolean isOwn(String className);
}
