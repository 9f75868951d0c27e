package dev.allocpacer.metrics;

/** Work for one {@link ExporterThread}. */
interface Exporter {
  /** Exports until the thread is interrupted, and undoes everything on the way out. */
  void export() throws Exception;
}
