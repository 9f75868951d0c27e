package dev.allocpacer.it.cost;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the seven programs under JMH. */
@Command(name = "throughput", description = "Time for an operation of seven programs, under JMH.")
final class Throughput implements Runnable {
  private static final List<String> REAL = List.of("jackson", "h2", "streams", "javac");

  @Mixin private Setup setup = new Setup();

  @Option(
      names = "--programs",
      split = ",",
      defaultValue = "jackson,h2,streams,javac,eliminated,returned,bare",
      description = "Default: ${DEFAULT-VALUE}.")
  private List<String> programs = List.of();

  @Option(
      names = "--sides",
      split = ",",
      defaultValue = "idle,armed,google",
      description = "What to compare with no agent. Default: ${DEFAULT-VALUE}.")
  private List<Side> compared = List.of();

  @Override
  public void run() {
    List<String> head = new ArrayList<>(List.of("JDK", "program", "no agent, us an operation"));
    compared.forEach(side -> head.add(side.label + ", relative time"));
    Setup.printHead(head);
    setup.jdks().forEach(this::runOn);
  }

  private void runOn(Jdk jdk) {
    List<Side> sides = new ArrayList<>(compared);
    sides.add(0, Side.NONE);
    Map<Side, List<Sample>> real = new EnumMap<>(Side.class);
    for (String program : programs) {
      Map<Side, Sample> samples = setup.alternate(sides, side -> measure(jdk, program, side));
      Sample base = Objects.requireNonNull(samples.get(Side.NONE));
      List<String> row = new ArrayList<>(List.of("" + jdk.version(), program, base.describe(1)));
      for (Side side : compared) {
        Sample relative = Objects.requireNonNull(samples.get(side)).relativeTo(base);
        row.add(relative.describe(3));
        if (REAL.contains(program)) {
          real.computeIfAbsent(side, key -> new ArrayList<>()).add(relative);
        }
      }
      Setup.printRow(row);
    }
    if (programs.containsAll(REAL)) {
      List<String> row =
          new ArrayList<>(List.of("" + jdk.version(), "geometric mean of the four real ones", ""));
      compared.forEach(side -> row.add(geometricMean(Objects.requireNonNull(real.get(side)))));
      Setup.printRow(row);
    }
  }

  private static String geometricMean(List<Sample> samples) {
    return samples.stream().anyMatch(Sample::isEmpty)
        ? ""
        : Setup.format(
            "%.3f",
            Math.exp(
                samples.stream().collect(Collectors.averagingDouble(s -> Math.log(s.median())))));
  }

  private double measure(Jdk jdk, String program, Side side) {
    // javac and H2 have far more code to compile than the others.
    long warmUp = setup.millis() * (program.equals("javac") || program.equals("h2") ? 3 : 1);
    String flags =
        setup.flags(side).stream().map(flag -> '"' + flag + '"').collect(Collectors.joining(" "));
    List<String> arguments =
        new ArrayList<>(List.of("Programs\\." + program + "$", "-jvmArgs", flags));
    arguments.addAll(List.of("-w", warmUp + "ms", "-r", setup.millis() + "ms"));
    arguments.addAll(List.of("-f 1 -wi 1 -i 1 -foe true -rf json -rff result.json".split(" ")));
    Outcome outcome =
        setup
            .fork(jdk)
            .flags("-XX:TieredStopAtLevel=1", "-Djmh.ignoreLock=true")
            .libraries(
                Build.JETTY_H2_JACKSON, "{jmh-core,jopt-simple,commons-math3,jspecify,picocli}")
            .main("org.openjdk.jmh.Main", arguments.toArray(String[]::new))
            .run()
            .succeeded();
    try {
      return new ObjectMapper()
          .readTree(outcome.folder().resolve("result.json").toFile())
          .requiredAt("/0/primaryMetric/score")
          .asDouble();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
