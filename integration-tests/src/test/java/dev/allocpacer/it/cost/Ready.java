package dev.allocpacer.it.cost;

/** Prints when its {@code main} began. */
final class Ready {
  public static void main(String[] args) {
    long now = System.currentTimeMillis();
    System.out.println("ready ".concat(Long.toString(now)));
  }
}
