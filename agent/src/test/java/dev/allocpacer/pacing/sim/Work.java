package dev.allocpacer.pacing.sim;

/**
 * What a task or a loop does. Sizes are in MB.
 *
 * @param kind its class is the kind of task
 * @param keeps the share of its bytes that it holds until it ends
 * @param pageMb it blocks for {@code pageSeconds} before each of these, and holds each meanwhile
 * @param arrayMb the size of its allocations, if they are large arrays
 */
record Work(
    Object kind, double mb, double keeps, double pageMb, double pageSeconds, double arrayMb) {
  static final Object REQUEST = new Object() {};
  static final Object EXPORT = new Object() {};
  static final Object REPORT = new Object() {};

  static Work request(double mb) {
    return new Work(REQUEST, mb, 0, mb, 0, 0);
  }

  /** An export that reads pages of 4 MB from a database. */
  static Work export(double mb, double keeps) {
    return new Work(EXPORT, mb, keeps, 4, 0.015, 0);
  }

  Work ofKind(Object other) {
    return new Work(other, mb, keeps, pageMb, pageSeconds, arrayMb);
  }

  Work inPages(double size, double seconds) {
    return new Work(kind, mb, keeps, size, seconds, arrayMb);
  }

  Work inArrays(double size) {
    return new Work(kind, mb, keeps, pageMb, pageSeconds, size);
  }
}
