package dev.allocpacer.it.bench;

import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A JDK with one of its collectors. */
public record Platform(Jdk jdk, Gc gc) {
  /** Reads {@code 25:zgc}, or {@code zgc} for every installed JDK that has it. */
  public static List<Platform> parse(String text) {
    int colon = text.indexOf(':');
    List<String> labels = Arrays.stream(Gc.values()).map(Gc::label).toList();
    int index = labels.indexOf(text.substring(colon + 1));
    if (index < 0 || (colon >= 0 && !text.substring(0, colon).matches("\\d{1,3}"))) {
      throw new IllegalArgumentException(
          "'" + text + "' is not [JDK:]COLLECTOR; the collectors are " + String.join(", ", labels));
    }
    Gc gc = Gc.values()[index];
    List<Platform> platforms = new ArrayList<>();
    for (Jdk jdk : colon < 0 ? Jdk.all() : List.of(Jdk.of(Integer.parseInt(text, 0, colon, 10)))) {
      if (gc.isIn(jdk)) {
        platforms.add(new Platform(jdk, gc));
      }
    }
    if (platforms.isEmpty()) {
      throw new IllegalArgumentException("no installed JDK matches '" + text + "'");
    }
    return platforms;
  }

  public String label() {
    return jdk.version() + " " + gc.label();
  }
}
