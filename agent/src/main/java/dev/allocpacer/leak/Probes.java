package dev.allocpacer.leak;

import java.util.function.ObjLongConsumer;

/** The places in the JVM's code at which new objects are sampled. */
public interface Probes {

  /**
   * Has the probes put in, and returns at once. The listener is given each sampled object and its
   * size, on the thread that allocated it. Such an object refers to no other. A size of 0 tells of
   * a new soft reference instead.
   */
  void insert(ObjLongConsumer<Object> listener);

  /** Takes the mean number of bytes between two samples. */
  void setInterval(long bytes);

  /** Stops the sampling at once. The probes stay in the code. */
  void disconnect();

  /** Has the classes given their code back, and returns at once. */
  void remove();

  /** Tells whether a class, by its dotted name, is the application's own. */
  boolean isOwn(String className);
}
