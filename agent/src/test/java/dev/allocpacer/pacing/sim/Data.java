package dev.allocpacer.pacing.sim;

/** Bytes that die together, such as one task's result, by where they are in the heap. */
final class Data {
  double eden;
  double survivor;
  double old;

  double total() {
    return eden + survivor + old;
  }

  /** Lets the oldest bytes die. */
  void drop(double bytes) {
    double fromOld = Math.min(old, bytes);
    double fromSurvivor = Math.min(survivor, bytes - fromOld);
    old -= fromOld;
    survivor -= fromSurvivor;
    eden = Math.max(0, eden - (bytes - fromOld - fromSurvivor));
  }
}
