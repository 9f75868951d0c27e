package dev.allocpacer.frameworks;

/** Netty's event loops, on which Vert.x, Reactor Netty and gRPC run too. */
final class Netty {
  /** Each transport has its own loop, such as {@code NioEventLoop} and {@code EpollEventLoop}. */
  static final Framework FRAMEWORK =
      Framework.withSharedLoops(new Framework.Frame("EventLoop", "run"));

  private Netty() {}
}
