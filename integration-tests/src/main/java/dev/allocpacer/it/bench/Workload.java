package dev.allocpacer.it.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Outcome;
import dev.allocpacer.it.workload.BusyProcess;
import dev.allocpacer.it.workload.FieldCase;
import dev.allocpacer.it.workload.FieldCases;
import dev.allocpacer.it.workload.HardCase;
import dev.allocpacer.it.workload.HardCases;
import dev.allocpacer.it.workload.Load;
import dev.allocpacer.it.workload.NoisyNeighbour;
import dev.allocpacer.it.workload.Stampede;
import dev.allocpacer.it.workload.VertxLoad;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A program with its settings.
 *
 * @param flags for its JVM; they follow the usual ones and so override them
 */
record Workload(String name, List<String> flags) {
  private static final String SERVICE = "service";
  private static final String STAMPEDE = "stampede";
  private static final String NOISY = "noisy";
  private static final String SHOP_EXPORTS = "shop-exports";
  private static final String SHOP_MIXED = "shop-mixed";
  private static final String VIRTUAL = "-virtual";
  private static final List<String> PROGRAMS =
      List.of(
          NOISY,
          SERVICE,
          STAMPEDE,
          SHOP_EXPORTS,
          SHOP_EXPORTS + VIRTUAL,
          SHOP_MIXED,
          SHOP_MIXED + VIRTUAL);
  private static final List<String> HOSTS = Arrays.stream(Host.values()).map(Host::label).toList();
  private static final String ALL_FIELD_CASES = "field";
  private static final List<String> FIELD_CASES =
      Arrays.stream(FieldCase.values()).map(each -> ALL_FIELD_CASES + "-" + each.label()).toList();
  private static final String ALL_HARD_CASES = "hard";
  private static final List<String> HARD_CASES =
      Arrays.stream(HardCase.values()).map(HardCase::label).toList();

  /** Beyond any workload's own default length and its start-up. */
  private static final Duration SPARE_TIME = Duration.ofSeconds(150);

  /** The JVM under test when it has ended, and the line with its latencies. */
  record Ended(Outcome outcome, JsonNode line) {}

  /** Reads {@code NAME[,SETTING…]}, a setting being {@code property=value} or a JVM flag. */
  static List<Workload> parse(String text, List<String> commonFlags) {
    List<String> words = List.of(text.split(",", -1));
    List<String> flags = new ArrayList<>(commonFlags);
    for (String setting : words.subList(1, words.size())) {
      if (setting.startsWith("-")) {
        flags.add(setting);
      } else if (setting.matches("\\w+=.+")) {
        flags.add("-D" + setting);
      } else {
        throw new IllegalArgumentException("'" + setting + "' is not property=value or a JVM flag");
      }
    }
    String name = words.get(0);
    if (name.equals(ALL_HARD_CASES) || name.equals(ALL_FIELD_CASES)) {
      List<String> names = name.equals(ALL_HARD_CASES) ? HARD_CASES : FIELD_CASES;
      return names.stream().map(each -> new Workload(each, flags)).toList();
    }
    if (Stream.of(PROGRAMS, HOSTS, HARD_CASES, FIELD_CASES)
        .noneMatch(names -> names.contains(name))) {
      throw new IllegalArgumentException(
          "'%s' is not a workload; they are %s; %s; %s or %s for all of those; %s or %s likewise"
              .formatted(
                  name,
                  String.join(", ", PROGRAMS),
                  String.join(", ", HOSTS),
                  String.join(", ", HARD_CASES),
                  ALL_HARD_CASES,
                  String.join(", ", FIELD_CASES),
                  ALL_FIELD_CASES));
    }
    return List.of(new Workload(name, flags));
  }

  String label() {
    return flags.stream()
        .map(flag -> " " + flag.replaceFirst("^-D", ""))
        .reduce(name, String::concat);
  }

  boolean runsOn(Platform platform) {
    return !name.endsWith(HardCase.VIRTUAL.label()) || platform.jdk().version() >= 21;
  }

  boolean isShop() {
    return name.startsWith(SHOP_EXPORTS) || name.startsWith(SHOP_MIXED);
  }

  /** Whether the threads' names do not tell light work from heavy. */
  boolean hasSharedPool() {
    return name.equals(SERVICE)
        || name.equals(STAMPEDE)
        || isShop()
        || HOSTS.contains(name)
        || flags.contains("-DonePool=true");
  }

  /**
   * The property busy starts that many processes beside the JVM, each of which uses a processor.
   */
  Ended run(Fork fork, Platform platform) {
    List<Child> neighbours = new ArrayList<>();
    try {
      for (int i = 0; i < property("busy"); i++) {
        neighbours.add(
            Fork.on(platform.jdk(), fork.folder().resolve("busy-" + i))
                .gc(Gc.SERIAL)
                .timeout(Duration.ofHours(1))
                .main(BusyProcess.class)
                .start());
      }
      return runProgram(fork, platform);
    } finally {
      neighbours.forEach(Child::close);
    }
  }

  private Ended runProgram(Fork fork, Platform platform) {
    Duration timeout =
        SPARE_TIME.plusSeconds(property("seconds|secs")).plusSeconds(property("warmup|warm"));
    fork.timeout(timeout);
    if (name.equals(SERVICE)) {
      return runService(fork, platform, timeout);
    }
    Host host = Host.named(name).orElse(null);
    if (host != null) {
      host.configure(fork);
      return host.isEmbedded()
          ? runAlone(fork)
          : runDriven(fork.flags(flags), platform, timeout, VertxLoad.class, host.load());
    }
    if (isShop()) {
      return runShop(fork, platform);
    }
    if (FIELD_CASES.contains(name)) {
      FieldCase chosen = FieldCase.values()[FIELD_CASES.indexOf(name)];
      return runAlone(fork.flags(chosen.flags()).main(FieldCases.class, chosen.label()));
    }
    if (name.equals(STAMPEDE)) {
      return runAlone(fork.flags("-Xmx512m").main(Stampede.class));
    }
    fork.flags(heap("640m")).flags("-XX:+AlwaysPreTouch");
    if (name.equals(HardCase.DIRECT.label())) {
      fork.flags("-XX:MaxDirectMemorySize=128m");
    }
    if (name.equals(NOISY)) {
      fork.main(NoisyNeighbour.class);
    } else {
      fork.main(HardCases.class, name);
    }
    return runAlone(fork);
  }

  private Ended runAlone(Fork fork) {
    Outcome outcome = fork.flags(flags).run();
    return new Ended(outcome, outcome.jsonLine());
  }

  private Ended runService(Fork fork, Platform platform, Duration timeout) {
    fork.flags(heap(platform.gc() == Gc.G1 ? "300m" : "448m"))
        .flags(flags)
        .libraries(Build.JETTY_H2_JACKSON)
        // By name, because Jetty is not on this JVM's class path.
        .main(Load.class.getPackageName() + ".ReportService", "port.txt");
    return runDriven(fork, platform, timeout, Load.class, "");
  }

  /** Runs a server that prints its port, and its load in another JVM. */
  private Ended runDriven(
      Fork fork, Platform platform, Duration timeout, Class<?> driver, String argument) {
    try (Child service = fork.start()) {
      Outcome load =
          Fork.on(platform.jdk(), fork.folder().resolve("load"))
              // It should neither pause nor take more of the service's CPU than it must.
              .gc(Gc.SERIAL)
              .heap("512m")
              .flags("-Xmn400m", "-XX:TieredStopAtLevel=1")
              .flags(properties())
              .libraries(Build.JETTY_H2_JACKSON)
              .timeout(timeout)
              .main(driver, service.awaitLine("port="), argument)
              .run();
      return new Ended(service.terminate(), load.jsonLine());
    }
  }

  private Ended runShop(Fork fork, Platform platform) {
    fork.flags(ShopRun.HEAP).flags(flags);
    if (name.endsWith(VIRTUAL)) {
      fork.flags(ShopRun.VIRTUAL_THREADS);
    }
    ShopRun.Phase phase = name.startsWith(SHOP_MIXED) ? ShopRun.Phase.MIXED : ShopRun.Phase.EXPORTS;
    ShopRun run = ShopRun.of(fork, platform.jdk(), phase, properties());
    return new Ended(run.server(), run.line());
  }

  private List<String> properties() {
    return flags.stream().filter(flag -> flag.startsWith("-D")).toList();
  }

  /** A given -Xmx sets the initial size too, unless -Xms is given as well. */
  private List<String> heap(String usual) {
    String size = last("-Xmx").orElse(usual);
    return List.of("-Xms" + size, "-Xmx" + size);
  }

  private long property(String names) {
    return last("-D(" + names + ")=").map(Long::parseLong).orElse(0L);
  }

  private Optional<String> last(String prefixPattern) {
    return flags.stream()
        .filter(flag -> flag.matches(prefixPattern + ".*"))
        .map(flag -> flag.replaceFirst(prefixPattern, ""))
        .reduce((earlier, later) -> later);
  }
}
