package dev.allocpacer.it.cost;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    subcommands = {Throughput.class, WarmUp.class, Attaching.class, Scale.class})
public final class Cost {
  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Cost()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Command(name = "main", description = "Time from launch to the first line of main.")
  void beforeMain(@Mixin Setup setup) {
    startUp(setup, fork -> fork.main(Setup.PROGRAMS + "Ready"));
  }

  @Command(
      name = "spring",
      description = "Time from launch until a Spring Boot application serves.")
  void spring(@Mixin Setup setup) {
    startUp(
        setup,
        fork -> fork.libraries(Build.SPRING_BOOT).main("dev.allocpacer.it.safety.SpringShop"));
  }

  private static void startUp(Setup setup, Function<Fork, Fork> program) {
    Setup.printComparisonHead();
    for (Jdk jdk : setup.jdks()) {
      setup.compare(jdk, side -> Map.of("ms", millisToReady(program.apply(setup.fork(jdk, side)))));
    }
  }

  @Command(
      name = "footprint",
      description = "Memory of a small program, and its agent's CPU at rest.")
  void footprint(@Mixin Setup setup) {
    compare(setup, fork -> fork.main(Setup.PROGRAMS + "Footprint", "" + setup.millis()));
  }

  @Command(name = "jobs", description = "A pool of jobs that each make 8 MB of garbage, in 512 MB.")
  void jobs(@Mixin Setup setup) {
    compare(
        setup, fork -> fork.heap("512m").main(Setup.PROGRAMS + "GarbageJobs", "" + setup.millis()));
  }

  @Command(name = "virtual", description = "Rounds of 100,000 short virtual threads. Needs JDK 21.")
  void virtual(@Mixin Setup setup) {
    compare(setup, fork -> fork.main(Setup.PROGRAMS + "ShortThreads"));
  }

  @Command(name = "tasks", description = "A task's beginning and end, and a request's hand-over.")
  void tasks(@Mixin Setup setup) {
    compare(setup, fork -> fork.main(Setup.PROGRAMS + "EmptyTasks"));
  }

  /** Takes a program that prints its figures as a JSON object. */
  private static void compare(Setup setup, Function<Fork, Fork> program) {
    Setup.printComparisonHead();
    for (Jdk jdk : setup.jdks()) {
      setup.compare(
          jdk,
          side -> {
            Map<String, Double> figures = new LinkedHashMap<>();
            program
                .apply(setup.fork(jdk, side))
                .run()
                .succeeded()
                .jsonLine()
                .properties()
                .forEach(each -> figures.put(each.getKey(), each.getValue().asDouble()));
            return figures;
          });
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
