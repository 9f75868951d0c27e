package dev.allocpacer.frameworks;

/** Apache MINA's selectors. */
final class Mina {
  static final Framework FRAMEWORK =
      Framework.withSharedLoops(
          new Framework.Frame("mina.core.polling.AbstractPollingIoProcessor$Processor"));

  private Mina() {}
}
