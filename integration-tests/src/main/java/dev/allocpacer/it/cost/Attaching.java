package dev.allocpacer.it.cost;

import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import dev.allocpacer.it.workload.NoisyNeighbour;
import dev.allocpacer.it.workload.ShopLoad;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Attaches to a JVM that has been overloaded for {@code --seconds}. */
@Command(name = "attach", description = "Time and heap that an attach takes under overload.")
final class Attaching implements Runnable {
  private static final long PACING_NANOS = 2_000_000_000;

  /** In a thread dump: a thread of the agent's or the one that loads it, and its bytes. */
  private static final Pattern OUR_THREAD =
      Pattern.compile("\"(?:allocpacer-[^\"]*|Attach Listener)\".* allocated=(\\d+)([BKMG])");

  private static final List<String> FIGURES =
      List.of("list, s", "attach, s", "allocated, MB", "waits 2 s later", "classes", "detach, s");

  enum Target {
    /** On G1, under its mixed load. */
    SHOP,

    /** {@link NoisyNeighbour} on ZGC. */
    STALLING
  }

  @Mixin private Setup setup = new Setup();

  @Option(names = "--targets", split = ",", defaultValue = "shop,stalling")
  private List<Target> targets = List.of();

  @Override
  public void run() {
    Setup.printHead(Stream.concat(Stream.of("JDK", "target"), FIGURES.stream()).toList());
    for (Jdk jdk : setup.jdks()) {
      for (Target target : targets) {
        List<Sample> figures = FIGURES.stream().map(unused -> new Sample()).toList();
        for (int i = 0; i < setup.forks; i++) {
          overload(jdk, target, figures);
        }
        List<String> row = new ArrayList<>(List.of("" + jdk.version(), target.name()));
        figures.forEach(figure -> row.add(figure.describe(1)));
        Setup.printRow(row);
      }
    }
  }

  @SuppressWarnings("try")
  private void overload(Jdk jdk, Target target, List<Sample> figures) {
    Fork fork = setup.fork(jdk);
    if (target == Target.STALLING) {
      fork.gc(Gc.ZGC).heap("640m").property("seconds", 300).property("warmup", 0);
      try (Child jvm = fork.main(NoisyNeighbour.class).start()) {
        measure(jdk, jvm, figures);
      }
      return;
    }
    Fork clients =
        setup.fork(jdk).gc(Gc.SERIAL).flags("-Xmx128m", "-XX:TieredStopAtLevel=1", "-Dseconds=300");
    try (Shop shop = Shop.start(fork.gc(Gc.G1).flags("-Xmx160m"));
        Child unused =
            clients.property("warmup", 1).main(ShopLoad.class, shop.port(), "mixed").start()) {
      measure(jdk, shop.jvm(), figures);
    }
  }

  private void measure(Jdk jdk, Child jvm, List<Sample> figures) {
    String pid = "" + jvm.pid();
    LockSupport.parkNanos(setup.millis() * 1_000_000);
    figures.get(0).add(seconds(jdk, "list"));
    figures.get(1).add(seconds(jdk, "attach", pid, "state-dir=state", "report=none"));
    LockSupport.parkNanos(PACING_NANOS);
    // The report is of the moment when it is asked for, which takes as long as a list.
    Outcome report = setup.fork(jdk).cli("report", pid, "-o", "report.json").run().succeeded();
    figures.get(2).add(allocatedMegabytes(jdk, jvm));
    figures.get(3).add(report.report().at("/pacing/waits").asDouble());
    figures.get(4).add(report.report().at("/rewriting/classes").asDouble());
    figures.get(5).add(seconds(jdk, "detach", pid));
  }

  private double seconds(Jdk jdk, String... words) {
    long start = System.nanoTime();
    setup.fork(jdk).cli(words).run().succeeded();
    return (System.nanoTime() - start) / 1e9;
  }

  private static double allocatedMegabytes(Jdk jdk, Child jvm) {
    String dump =
        Child.run(jdk.tool("jcmd").toString(), "" + jvm.pid(), "Thread.print", "-e").stdout();
    return OUR_THREAD
        .matcher(dump)
        .results()
        .mapToDouble(
            bytes ->
                Long.parseLong(bytes.group(1)) * Math.pow(1024, "BKMG".indexOf(bytes.group(2)) - 2))
        .sum();
  }
}
