package dev.allocpacer.frameworks;

/** Grizzly's selectors. */
final class Grizzly {
  static final Framework FRAMEWORK =
      Framework.withSharedLoops(new Framework.Frame("grizzly.nio.SelectorRunner"));

  private Grizzly() {}
}
