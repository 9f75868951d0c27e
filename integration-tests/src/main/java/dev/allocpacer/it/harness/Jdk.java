package dev.allocpacer.it.harness;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * An installed JDK.
 *
 * @param version the feature release, such as 21
 */
public record Jdk(int version, Path home) {
  /**
   * Returns the JDKs to test on, oldest first and never none: those named by {@code -Djdks=17,25}.
   * The build names the one that runs it. Outside a build, they are those of 17, 21 and 25 that are
   * installed and the running one. Use it as
   * {@code @MethodSource("dev.allocpacer.it.harness.Jdk#all")}.
   */
  public static List<Jdk> all() {
    String chosen = System.getProperty("jdks", "");
    if (chosen.isEmpty()) {
      return InstalledJdks.supported();
    }
    return Arrays.stream(chosen.split(","))
        .map(version -> Integer.parseInt(version.strip()))
        .sorted()
        .map(InstalledJdks::require)
        .toList();
  }

  public static Jdk oldest() {
    return all().get(0);
  }

  public static Jdk newest() {
    List<Jdk> all = all();
    return all.get(all.size() - 1);
  }

  /** Returns the newest JDK to test on, if it is at least this release. */
  public static Optional<Jdk> atLeast(int version) {
    return Optional.of(newest()).filter(jdk -> jdk.version >= version);
  }

  /** Returns this release if it is among those to test on. A test of one release asks here. */
  public static Optional<Jdk> selected(int version) {
    return all().stream().filter(jdk -> jdk.version == version).findFirst();
  }

  /** Returns this release, or throws with a message that says how to point at it. */
  public static Jdk of(int version) {
    return InstalledJdks.require(version);
  }

  /** Returns a program of this JDK, such as {@code java} or {@code jcmd}. */
  public Path tool(String name) {
    return home.resolve("bin").resolve(name);
  }

  public List<Gc> collectors() {
    return Arrays.stream(Gc.values()).filter(gc -> gc.isIn(this)).toList();
  }

  @Override
  public String toString() {
    return "JDK " + version;
  }
}
