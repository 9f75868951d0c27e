package dev.allocpacer.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Searches this machine for JDKs. Of two with the same release, the first found is used. */
final class InstalledJdks {
  private static final List<Integer> SUPPORTED = List.of(17, 21, 25);
  private static final Pattern VERSION = Pattern.compile("(?m)^JAVA_VERSION=\"(\\d+)");
  private static final Pattern HOME_VARIABLE = Pattern.compile("JDK\\d+_HOME");
  private static final Map<Integer, Jdk> FOUND = search();

  private InstalledJdks() {}

  static List<Jdk> supported() {
    int running = Runtime.version().feature();
    return FOUND.values().stream()
        .filter(jdk -> SUPPORTED.contains(jdk.version()) || jdk.version() == running)
        .toList();
  }

  static Jdk require(int version) {
    Jdk jdk = FOUND.get(version);
    if (jdk == null) {
      throw new IllegalArgumentException(
          "JDK " + version + " was not found: set JDK" + version + "_HOME to its folder");
    }
    return jdk;
  }

  private static Map<Integer, Jdk> search() {
    Map<Integer, Jdk> found = new TreeMap<>();
    try {
      for (Path home : candidates()) {
        Path release = home.resolve("release");
        if (Files.isReadable(release) && Files.exists(home.resolve("lib/ct.sym"))) {
          Matcher matcher = VERSION.matcher(Files.readString(release));
          if (matcher.find()) {
            int version = Integer.parseInt(matcher.group(1));
            found.putIfAbsent(version, new Jdk(version, home));
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return found;
  }

  private static List<Path> candidates() throws IOException {
    Map<String, String> environment = System.getenv();
    List<Path> homes = new ArrayList<>();
    environment.forEach(
        (name, value) -> {
          if (HOME_VARIABLE.matcher(name).matches()) {
            homes.add(Path.of(value));
          }
        });
    homes.add(Path.of(System.getProperty("java.home")));
    homes.add(Path.of(environment.getOrDefault("JAVA_HOME", "")));
    Path user = Path.of(System.getProperty("user.home"));
    Path cache = Path.of(environment.getOrDefault("XDG_CACHE_HOME", user + "/.cache"));
    for (Path parent :
        List.of(
            Path.of("/usr/lib/jvm"),
            Path.of("/opt"),
            Path.of("/Library/Java/JavaVirtualMachines"),
            user.resolve(".sdkman/candidates/java"),
            user.resolve(".jdks"),
            cache.resolve("allocpacer"))) {
      if (Files.isDirectory(parent) && Files.isReadable(parent)) {
        try (Stream<Path> children = Files.list(parent)) {
          for (Path child : children.sorted().toList()) {
            // A plain JDK, a conda environment, a macOS bundle.
            homes.addAll(List.of(child, child.resolve("lib/jvm"), child.resolve("Contents/Home")));
          }
        }
      }
    }
    return homes;
  }
}
