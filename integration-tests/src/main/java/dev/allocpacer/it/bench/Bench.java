package dev.allocpacer.it.bench;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.ToolCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code bench.jar}. */
@Command(
    name = "java -jar integration-tests/target/bench.jar",
    sortOptions = false,
    description = {
      "Runs workloads without and with the agent, in turn, and prints Markdown tables of the medians.",
      "Results add up in the output folder. With no workload, prints the tables of them all."
    },
    footer = {
      "%nExamples:",
      "  --scorecard quick",
      "  --scorecard quick --group healthy --on 21:serial --jar /tmp/other.jar",
      "  --scorecard full --rows 'vertx.*zgc|spark' --yardstick empty -n 1",
      "  stampede,sendMillis=4000 --on 25:g1 -v paced -v max-queue-time=2s",
      "  noisy --on zgc,shenandoah -v unpaced -v hotspot -v paced -v policy=shenandoah",
      "  shop-exports --on 25:g1 -v semaphore -v paced -J-XX:TieredStopAtLevel=1",
      "  noisy,-Xmx2g,liveMb=700,hogs=6 crowd -n 1 -Dseconds=5"
    })
public final class Bench extends ToolCommand {
  @Parameters(
      paramLabel = "WORKLOAD[,SETTING...]",
      description =
          "--list prints the workloads. A setting is property=value or a JVM flag;"
              + " busy=2 starts two busy processes beside the JVM.")
  private List<String> workloads = new ArrayList<>();

  @Option(
      names = "--scorecard",
      paramLabel = "quick|full",
      description =
          "Runs the scorecard's rows, and exits with 1 unless all of them hold."
              + " The quick form takes about five minutes for each group.")
  private @Nullable Scorecard scorecard;

  @Option(
      names = {"-g", "--group"},
      split = ",",
      paramLabel = "GROUP",
      description = "The groups of the scorecard to run: healthy, burst, overload. Default: all.")
  private List<Group> groups = new ArrayList<>();

  @Option(
      names = "--rows",
      paramLabel = "REGEX",
      description = "Runs only the rows that contain a match, as --list prints them.")
  private Pattern rows = Pattern.compile("");

  @Option(names = "--list", description = "Prints the chosen rows, or else all workloads.")
  private boolean list;

  @Option(
      names = "--on",
      split = ",",
      paramLabel = "[JDK:]GC",
      description =
          "serial, parallel, g1, zgc, zgc-generational (21), shenandoah, shenandoah-generational;"
              + " the last two with HotSpot's pacer off, or on with the suffix -pacer."
              + " Without a JDK, all that have it."
              + " Default: the scorecard's own, or else g1 on the newest.")
  private List<String> platforms = new ArrayList<>();

  @Option(
      names = {"-v", "--variant"},
      paramLabel = "VARIANT",
      description =
          "paced, unpaced, empty (an agent that does nothing), hotspot (Shenandoah's own pacer),"
              + " semaphore (the shop's own) or the agent's options,"
              + " among which jar=FILE names another build of the agent."
              + " Default: the yardstick and paced, but only paced in the scorecard's burst group.")
  private List<String> variants = new ArrayList<>();

  @Option(
      names = "--yardstick",
      paramLabel = "VARIANT",
      description =
          "What the other variants are compared with. Its earlier runs in the output folder count."
              + " Default: unpaced.")
  private String yardstick = Variant.UNPACED.label();

  @Option(
      names = {"-n", "--runs"},
      description = "Runs of each variant. Default: 3, and 1 in the quick scorecard.")
  private @Nullable Integer runs;

  @Option(names = "-D", paramLabel = "KEY=VALUE", description = "A property for every workload.")
  private List<String> properties = new ArrayList<>();

  @Option(names = "-J", paramLabel = "FLAG", description = "A JVM flag for every workload.")
  private List<String> flags = new ArrayList<>();

  @Option(
      names = {"-o", "--out"},
      paramLabel = "FOLDER",
      description =
          "For results.jsonl, and each run's logs and report. Default: integration-tests/target/bench.")
  private Path out = Build.target().resolve("bench");

  @Option(names = "--jar", description = "The agent. Default: agent/target/allocpacer.jar.")
  private Path jar = Build.agentJar();

  public static void main(String[] args) {
    new Bench().runAndExit(args);
  }

  @Override
  public Integer call() throws IOException {
    List<Cell> chosen = chosenCells();
    if (list) {
      (chosen.isEmpty() ? Catalog.names().stream() : chosen.stream().map(Cell::label))
          .forEach(System.out::println);
      return 0;
    }
    chosen.forEach(this::requireBuilt);
    Results results = new Results(out);
    boolean anyFailed = runAll(chosen, new Runner(results, jar));
    Set<String> labels = chosen.stream().map(Cell::label).collect(Collectors.toSet());
    List<Run> shown =
        results.read().stream()
            .filter(run -> chosen.isEmpty() || labels.contains(run.cell()))
            .toList();
    if (shown.isEmpty()) {
      throw new IllegalArgumentException("there are no results to show in " + out + "; see --help");
    }
    boolean allHold = print(Comparison.of(shown, new Variant(yardstick)));
    return (scorecard == null ? !anyFailed : allHold) ? 0 : 1;
  }

  /** Returns whether any run crashed or hung. */
  private boolean runAll(List<Cell> cells, Runner runner) throws IOException {
    boolean anyFailed = false;
    int rounds = runs != null ? runs : (scorecard != null ? scorecard : Scorecard.FULL).runs();
    for (Cell cell : cells) {
      for (int round = 0; round < rounds; round++) {
        for (Variant variant : sides(cell)) {
          Run run = runner.run(cell, variant).orElse(null);
          if (run != null) {
            anyFailed |= run.figures() == null;
            System.err.println(run.folder() + "  " + Table.summary(run));
          }
        }
      }
    }
    return anyFailed;
  }

  /** Prints a table and a verdict for each group that has rows, and returns whether all hold. */
  private static boolean print(List<Comparison> all) {
    boolean allHold = true;
    for (Group group : Group.values()) {
      List<Comparison> ofGroup = all.stream().filter(row -> row.goal().group() == group).toList();
      Standing standing = Standing.of(group, all);
      if (!ofGroup.isEmpty()) {
        System.out.println(Table.render(ofGroup));
      }
      if (!standing.rows().isEmpty()) {
        System.out.println(standing.text());
      }
      allHold &= standing.holds();
    }
    return allHold;
  }

  private List<Variant> sides(Cell cell) {
    Variant measure = new Variant(yardstick);
    if (!variants.isEmpty()) {
      return variants.stream().map(Variant::new).toList();
    }
    return scorecard != null && cell.goal().group() == Group.BURST
        ? List.of(Variant.PACED)
        : List.of(measure, Variant.PACED);
  }

  private void requireBuilt(Cell cell) {
    cell.workload().program().launcher().requireBuilt();
    for (Variant side : sides(cell)) {
      if (side.hasAgent() && !Files.exists(side.jar(jar))) {
        throw new IllegalArgumentException(
            side.jar(jar) + " is missing: mvn package -DskipTests builds the agent");
      }
    }
  }

  private List<Cell> chosenCells() {
    if (scorecard == null ? !groups.isEmpty() : !workloads.isEmpty()) {
      throw new IllegalArgumentException(
          "give either workloads or --scorecard, whose rows --group and --rows choose among");
    }
    List<Cell> all = new ArrayList<>();
    String usual = Jdk.newest().version() + ":" + Gc.G1.label();
    workloads.forEach(text -> all.addAll(cells(Workload.parse(text), List.of(usual))));
    for (Group group : Group.values()) {
      if (scorecard != null && (groups.isEmpty() || groups.contains(group))) {
        scorecard.workloads(group).forEach((workload, jvms) -> all.addAll(cells(workload, jvms)));
      }
    }
    List<Cell> chosen = all.stream().filter(cell -> rows.matcher(cell.label()).find()).toList();
    if (chosen.isEmpty() && (scorecard != null || !workloads.isEmpty())) {
      throw new IllegalArgumentException(
          "no row is left to run; --list without --rows prints them all");
    }
    return chosen;
  }

  private List<Cell> cells(Workload workload, List<String> usualPlatforms) {
    Workload asRun =
        workload.with(flags).with(properties.stream().map(each -> "-D" + each).toList());
    List<Cell> cells = new ArrayList<>();
    for (String text : platforms.isEmpty() ? usualPlatforms : platforms) {
      for (Platform platform : Platform.parse(text)) {
        if (workload.runsOn(platform)) {
          cells.add(new Cell(asRun, platform, Scorecard.goal(workload, platform.gc())));
        } else {
          System.err.println(workload.label() + " cannot run on " + platform.jdk());
        }
      }
    }
    return cells;
  }
}
