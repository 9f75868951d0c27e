package dev.allocpacer.it.cost;

import dev.allocpacer.it.harness.Jdk;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the seven programs under JMH. */
@Command(name = "throughput", description = "Time for an operation of seven programs, under JMH.")
final class Throughput implements Runnable {
  private static final List<String> REAL = List.of("jackson", "h2", "streams", "javac");

  /**
   * In lengths of the measurement. At 1.5 s each, the times have stopped falling, except javac's.
   */
  private static final Map<String, Integer> WARM_UPS =
      Map.of("jackson", 3, "h2", 4, "streams", 3, "javac", 4);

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
    Map<Side, List<Sample>> real = new EnumMap<>(Side.class);
    for (String program : programs) {
      Map<Side, Sample> samples = measure(jdk, program);
      List<String> row = new ArrayList<>(List.of("" + jdk.version(), program));
      row.add(Objects.requireNonNull(samples.get(Side.NONE)).describe(1));
      for (Side side : compared) {
        Sample relative = Objects.requireNonNull(samples.get(side));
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
      for (Side side : compared) {
        row.add(Sample.geometricMean(Objects.requireNonNull(real.get(side))).describe(3));
      }
      Setup.printRow(row);
    }
  }

  /** Returns for each round the time without an agent, and the other sides' relative to it. */
  private Map<Side, Sample> measure(Jdk jdk, String program) {
    List<Side> sides = new ArrayList<>(compared);
    sides.add(Side.NONE);
    Map<Side, Sample> samples = new EnumMap<>(Side.class);
    for (int round = 0; round < setup.forks; round++) {
      Map<Side, Sample> turns = round(jdk, program, sides);
      Sample base = Objects.requireNonNull(turns.get(Side.NONE));
      for (Side side : sides) {
        Sample times = turns.getOrDefault(side, new Sample());
        samples
            .computeIfAbsent(side, key -> new Sample())
            .add((side == Side.NONE ? times : times.relativeTo(base)).median());
      }
      Collections.rotate(sides, 1);
    }
    return samples;
  }

  /** Lets one JVM of each side take turns, and returns the time for an operation in each turn. */
  private Map<Side, Sample> round(Jdk jdk, String program, List<Side> sides) {
    int measured = (int) Math.max(1, setup.millis() / JmhFork.TURN_MILLIS);
    int warmUp = measured * WARM_UPS.getOrDefault(program, 1);
    List<JmhFork> forks = new ArrayList<>();
    try {
      sides.forEach(side -> forks.add(new JmhFork(setup, jdk, side, program, warmUp, measured)));
      forks.forEach(JmhFork::awaitReady);
      for (int turn = 0; turn < warmUp + measured; turn++) {
        forks.forEach(JmhFork::takeTurn);
      }
      Map<Side, Sample> times = new EnumMap<>(Side.class);
      for (JmhFork fork : forks) {
        try {
          times.put(fork.side, fork.microsByTurn());
        } catch (IllegalStateException failure) {
          fork.side.excuse(failure);
        }
      }
      return times;
    } finally {
      forks.forEach(JmhFork::close);
    }
  }
}
