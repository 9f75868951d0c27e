package dev.allocpacer.frameworks;

/** Undertow's I/O threads. Its requests are {@link Servlets}. */
final class Undertow {
  static final Framework FRAMEWORK =
      Framework.withSharedLoops(new Framework.Frame("xnio.nio.WorkerThread"));

  private Undertow() {}
}
