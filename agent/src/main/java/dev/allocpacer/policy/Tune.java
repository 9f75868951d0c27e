package dev.allocpacer.policy;


final class Tune {
  
 static double of(String name, double otherwise) {
    return Double.parseDouble(System.getProperty("t." + name, "" + otherwise));
  }
}
