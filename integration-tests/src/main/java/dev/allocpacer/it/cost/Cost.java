package dev.allocpacer.it.cost;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ScopeType;

/** Each part prints one Markdown table. */
@Command(
    name = "cost",
    description = {
      "Measures what the agent costs when nobody waits.",
      "A figure is the median of its forks, with half the distance between their quartiles."
    },
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    subcommands = {Throughput.class, WarmUp.class, Attaching.class})
public final class Cost {
  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Cost()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Command(name = "main", description = "Time from launch to the first line of main.")
  void beforeMain(@Mixin Setup setup) {
    startUp(
        setup,
        List.of(Side.NONE, Side.IDLE, Side.GOOGLE),
        fork -> fork.main(Setup.PROGRAMS + "Ready"));
  }

  @Command(
      name = "spring",
      description = "Time from launch until a Spring Boot application serves.")
  void spring(@Mixin Setup setup) {
    startUp(
        setup,
        List.of(Side.NONE, Side.IDLE),
        fork -> fork.libraries(Build.SPRING_BOOT).main("dev.allocpacer.it.safety.SpringShop"));
  }

  private static void startUp(Setup setup, List<Side> sides, Function<Fork, Fork> program) {
    Setup.printHead(List.of("JDK", "under", "ms", "added ms", "relative"));
    for (Jdk jdk : setup.jdks()) {
      Map<Side, Sample> samples =
          setup.alternate(sides, side -> millisToReady(program.apply(setup.fork(jdk, side))));
      Sample base = Objects.requireNonNull(samples.get(Side.NONE));
      samples.forEach(
          (side, sample) ->
              Setup.printRow(
                  List.of(
                      "" + jdk.version(),
                      side.label,
                      sample.describe(0),
                      sample.minus(base).describe(0),
                      sample.relativeTo(base).describe(2))));
    }
  }

  private static double millisToReady(Fork fork) {
    long launched = System.currentTimeMillis();
    try (Child child = fork.start()) {
      long ready = Long.parseLong(child.awaitLine("ready "));
      child.terminate();
      return (double) (ready - launched);
    }
  }

  @Command(name = "idle", description = "Our threads' CPU and our retained heap in an idle JVM.")
  void idle(@Mixin Setup setup) {
    Setup.printHead(List.of("JDK", "our threads, % of a core", "our retained heap, MB"));
    for (Jdk jdk : setup.jdks()) {
      Sample cpu = new Sample();
      Sample heap = new Sample();
      for (int i = 0; i < setup.forks; i++) {
        JsonNode with = idler(setup, jdk, Side.IDLE, 0, setup.millis());
        JsonNode without = idler(setup, jdk, Side.NONE, 0, 0);
        cpu.add(with.get("cpuPercent").asDouble());
        heap.add((with.get("heapBytes").asDouble() - without.get("heapBytes").asDouble()) / 0x1p20);
      }
      Setup.printRow(List.of("" + jdk.version(), cpu.describe(3), heap.describe(1)));
    }
  }

  @Command(name = "threads", description = "Our threads' CPU, armed, with 500 and 5,000 threads.")
  void threads(@Mixin Setup setup) {
    Setup.printHead(List.of("JDK", "allocating threads", "our threads, % of a core"));
    for (Jdk jdk : setup.jdks()) {
      for (int threads : new int[] {500, 5000}) {
        Sample cpu = new Sample();
        for (int i = 0; i < setup.forks; i++) {
          cpu.add(
              idler(setup, jdk, Side.ARMED, threads, setup.millis()).get("cpuPercent").asDouble());
        }
        Setup.printRow(List.of("" + jdk.version(), "" + threads, cpu.describe(2)));
      }
    }
  }

  private static JsonNode idler(Setup setup, Jdk jdk, Side side, int threads, long millis) {
    Fork fork = setup.fork(jdk, side).main(Setup.PROGRAMS + "Idler", "" + threads, "" + millis);
    return fork.run().succeeded().jsonLine();
  }

  @Command(name = "arming", description = "C2 methods discarded under H2 when the hook is armed.")
  void arming(@Mixin Setup setup) throws IOException, InterruptedException {
    Setup.printHead(
        List.of("JDK", "C2 compilations before", "discarded before", "discarded after"));
    for (Jdk jdk : setup.jdks()) {
      List<Sample> columns = List.of(new Sample(), new Sample(), new Sample());
      for (int i = 0; i < setup.forks; i++) {
        Fork fork = setup.fork(jdk, Side.IDLE).libraries("h2");
        fork.flags("-Xlog:jit+compilation=debug:file=jit.log:none:filecount=0");
        try (Child child = fork.main(Setup.PROGRAMS + "Queries").start()) {
          Path log = child.folder().resolve("jit.log");
          Thread.sleep(3 * setup.millis());
          long warm = c2Lines(log, true);
          Thread.sleep(setup.millis());
          long before = c2Lines(log, true);
          columns.get(0).add((double) c2Lines(log, false));
          setup.fork(jdk).cli("set", "" + child.pid(), Side.HUGE_LIMIT).run().succeeded();
          Thread.sleep(setup.millis());
          columns.get(1).add((double) (before - warm));
          columns.get(2).add((double) (c2Lines(log, true) - before));
          child.terminate();
        }
      }
      List<String> row = new ArrayList<>(List.of("" + jdk.version()));
      columns.forEach(column -> row.add(column.describe(0)));
      Setup.printRow(row);
    }
  }

  /** Counts C2's compilations, or those that it has discarded. */
  private static long c2Lines(Path log, boolean discarded) throws IOException {
    try (Stream<String> lines = Files.lines(log)) {
      return lines
          .filter(line -> line.matches(".* 4 +\\S+::.*") && !line.contains("made zombie"))
          .filter(line -> line.contains("made not entrant") == discarded)
          .count();
    }
  }

  @Command(name = "thresholds", description = "Methods that hooks push over the JIT's size limits.")
  void thresholds(@Mixin Setup setup) {
    Setup.printHead(
        List.of("code", "methods", "hooked", "over 35 bytes", "over 325", "over 8,000", "skipped"));
    List<Jdk> jdks = setup.jdks();
    String[] jars =
        Build.libraries("{jackson-databind,h2,spring-core,guava,kotlin-stdlib,scala-library}")
            .stream()
            .map(Path::toString)
            .toArray(String[]::new);
    System.out.print(
        setup
            .fork(jdks.get(jdks.size() - 1))
            .classPath(Build.agentJar().resolveSibling("packaging/merged.jar"))
            .main(Setup.PROGRAMS + "Thresholds", jars)
            .run()
            .succeeded()
            .stdout());
  }
}
