package dev.allocpacer.it.bench;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.ToolCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code bench.jar}. */
@Command(
    name = "java -jar integration-tests/target/bench.jar",
    sortOptions = false,
    description = {
      "Runs workloads unpaced and paced, in turn, and prints a Markdown table of the medians.",
      "Results add up in the output folder. With no workload, prints the table of them all."
    },
    footer = {
      "%nExamples:",
      "  --scorecard quick",
      "  --scorecard full --rows 'vertx.*zgc|spark'",
      "  noisy --on zgc,shenandoah -v unpaced -v hotspot -v paced -v policy=shenandoah",
      "  stampede stampede,export=stream --on 25:g1 -v paced -v jar=/tmp/earlier.jar",
      "  shop-exports --on 25:g1 -v semaphore -v paced -J-XX:TieredStopAtLevel=1",
      "  crowd jdk-only,jdkCall=4 --on 25:zgc,17:shenandoah -n 1 -Dseconds=5",
      "  noisy,-Xmx2g,-Xms64m,liveMb=700,hogs=6 service,lock=1,light=touch --on 25:g1"
    })
public final class Bench extends ToolCommand {
  @Parameters(
      paramLabel = "WORKLOAD[,SETTING...]",
      description =
          "noisy, service, stampede, shop-exports, shop-mixed (both also with the suffix -virtual),"
              + " vertx-worker, -loop or -both, hazelcast-query or -update, spark-batch or -mixed,"
              + " a case of HardCases such as crowd or hard for all ten,"
              + " or a case of FieldCases such as field-uploads or field for all seven."
              + " A setting is property=value or a JVM flag; busy=2 starts two busy processes beside the JVM.")
  private List<String> workloads = new ArrayList<>();

  @Option(
      names = "--scorecard",
      paramLabel = "quick|full",
      description =
          "Runs every workload on its JVMs, and exits with 1 unless the rule holds in all."
              + " The quick form takes about 20 minutes and the full one 4 hours.")
  private @Nullable Scorecard scorecard;

  @Option(
      names = "--rows",
      paramLabel = "REGEX",
      description = "Runs only the rows that contain a match, as --list prints them.")
  private Pattern rows = Pattern.compile("");

  @Option(names = "--list", description = "Prints the rows, and runs nothing.")
  private boolean list;

  @Option(
      names = "--on",
      split = ",",
      paramLabel = "[JDK:]GC",
      description =
          "serial, parallel, g1, zgc, zgc-generational (21), shenandoah, shenandoah-generational;"
              + " the last two with HotSpot's pacer off, or on with the suffix -pacer."
              + " Without a JDK, all that have it. Default: zgc on the newest.")
  private List<String> platforms = new ArrayList<>();

  @Option(
      names = {"-v", "--variant"},
      paramLabel = "VARIANT",
      description =
          "unpaced, paced, hotspot (Shenandoah's own pacer), semaphore (the shop's own)"
              + " or the agent's options,"
              + " among which jar=FILE names another build of the agent."
              + " Default: unpaced and paced.")
  private List<String> variants = List.of(Variant.UNPACED, Variant.PACED);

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
          "For results.jsonl and each run's logs. Default: integration-tests/target/bench.")
  private Path out = Build.target().resolve("bench");

  @Option(names = "--jar", description = "The agent. Default: agent/target/allocpacer.jar.")
  private Path jar = Build.agentJar();

  private boolean anyFailed;

  public static void main(String[] args) {
    new Bench().runAndExit(args);
  }

  @Override
  public Integer call() throws IOException {
    List<Cell> chosen = chosenCells();
    if (list) {
      chosen.forEach(cell -> System.out.println(cell.label()));
      return 0;
    }
    chosen.forEach(cell -> Host.named(cell.workload().name()).ifPresent(Host::requireBuilt));
    List<Variant> sides = variants.stream().map(Variant::new).toList();
    for (Variant side : sides) {
      if (!chosen.isEmpty() && side.hasAgent() && !Files.exists(side.jar(jar))) {
        throw new IllegalArgumentException(
            side.jar(jar) + " is missing: mvn package -DskipTests builds the agent");
      }
    }
    Results results = new Results(out);
    Set<String> cells = new HashSet<>();
    int rounds = runs != null ? runs : (scorecard != null ? scorecard : Scorecard.FULL).runs();
    for (Cell cell : chosen) {
      cells.add(cell.label());
      for (int round = 0; round < rounds; round++) {
        for (Variant variant : sides) {
          Optional<Gc> gc = variant.collector(cell.platform());
          if (gc.isPresent() && variant.appliesTo(cell.workload())) {
            run(cell.workload(), cell.platform(), gc.get(), variant, results);
          }
        }
      }
    }
    List<Run> shown =
        results.read().stream()
            .filter(run -> chosen.isEmpty() || cells.contains(run.cell()))
            .toList();
    if (shown.isEmpty()) {
      throw new IllegalArgumentException("there are no results to show in " + out + "; see --help");
    }
    System.out.print(Table.render(shown));
    if (scorecard == null) {
      return anyFailed ? 1 : 0;
    }
    List<Verdict> verdicts = Verdict.judgeAll(shown);
    long holding = verdicts.stream().filter(Verdict::holds).count();
    System.out.printf("%nThe rule holds in %d of %d rows.%n", holding, verdicts.size());
    return holding == verdicts.size() ? 0 : 1;
  }

  private List<Cell> chosenCells() {
    List<String> common = new ArrayList<>(flags);
    properties.forEach(property -> common.add("-D" + property));
    if (scorecard != null && !(workloads.isEmpty() && platforms.isEmpty())) {
      throw new IllegalArgumentException(
          "the scorecard has its own workloads and JVMs; choose among them with --rows");
    }
    List<Cell> all = scorecard != null ? scorecard.cells(common) : namedCells(common);
    List<Cell> chosen = all.stream().filter(cell -> rows.matcher(cell.label()).find()).toList();
    if (chosen.isEmpty() && (scorecard != null || !workloads.isEmpty())) {
      throw new IllegalArgumentException(
          "no row is left to run; --list without --rows prints them all");
    }
    return chosen;
  }

  private List<Cell> namedCells(List<String> common) {
    List<Workload> named =
        workloads.stream().flatMap(text -> Workload.parse(text, common).stream()).toList();
    List<Platform> on =
        platforms.isEmpty()
            ? List.of(new Platform(Jdk.newest(), Gc.ZGC))
            : platforms.stream().flatMap(text -> Platform.parse(text).stream()).toList();
    List<Cell> cells = new ArrayList<>();
    for (Workload workload : named) {
      for (Platform platform : on) {
        if (workload.runsOn(platform)) {
          cells.add(new Cell(workload, platform));
        } else {
          System.err.println(workload.label() + " cannot run on " + platform.jdk());
        }
      }
    }
    return cells;
  }

  private void run(Workload workload, Platform platform, Gc gc, Variant variant, Results results)
      throws IOException {
    String description = String.join(", ", workload.label(), platform.label(), variant.label());
    Path folder = results.newRunFolder(description);
    String build = variant.hasAgent() ? checksum(variant.jar(jar)) : "";
    Fork fork = Fork.on(platform.jdk(), folder).agentJar(variant.jar(jar)).gc(gc).gcLog();
    variant.configure(fork);
    Figures figures = null;
    try {
      Workload.Ended ended = workload.run(fork, platform);
      figures =
          Figures.of(
              ended.line(),
              ended.outcome().gcLog(),
              variant.hasAgent() ? ended.outcome().report() : null,
              workload.hasSharedPool());
    } catch (IllegalStateException failure) {
      anyFailed = true;
      System.err.println(failure.getMessage());
    }
    String name = String.valueOf(folder.getFileName());
    Run run = new Run(workload.label(), platform.label(), variant.label(), build, name, figures);
    results.append(run);
    System.err.println(name + "  " + Table.summary(run));
  }

  private static String checksum(Path file) throws IOException {
    CRC32 crc = new CRC32();
    crc.update(Files.readAllBytes(file));
    return Long.toHexString(crc.getValue());
  }
}
