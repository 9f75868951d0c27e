package dev.allocpacer.policy;


public final class Tune {
  
  public static double of(String name, double otherwise) {
    return Double.parseDouble(System.getProperty("t." + name, "" + otherwise));
  }
}
