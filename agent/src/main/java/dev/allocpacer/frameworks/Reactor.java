package dev.allocpacer.frameworks;

/** The schedulers of Reactor and RxJava, which mark the threads that must not block. */
final class Reactor {
  private Reactor() {}

  static boolean isNonBlocking(Thread thread) {
    for (Class<?> marker : thread.getClass().getInterfaces()) {
      String name = marker.getName();
      if (name.endsWith("reactor.core.scheduler.NonBlocking")
          || name.endsWith("internal.schedulers.NonBlockingThread")) {
        return true;
      }
    }
    return false;
  }
}
