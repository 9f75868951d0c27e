package dev.allocpacer.frameworks;

/** The selectors of Apache HttpCore 4 and 5. */
final class HttpCore {
  static final Framework FRAMEWORK =
      Framework.withSharedLoops(
          new Framework.Frame("nio.reactor.AbstractIOReactor", "execute"),
          new Framework.Frame("core5.reactor.AbstractSingleCoreIOReactor", "execute"));

  private HttpCore() {}
}
