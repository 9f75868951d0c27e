package dev.allocpacer.it.cost;

import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Jdk;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.Proxy;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** Times the agent's interfaces at a usual size, and at ten times that. */
@Command(name = "scale", description = "The agent with many routes, threads and queued tasks.")
final class Scale implements Runnable {
  private static final String ENDPOINT = "[allocpacer] prometheus: serving /metrics on ";

  @Mixin private Setup setup = new Setup();

  @Override
  public void run() {
    Setup.printHead(
        List.of(
            "JDK",
            "with",
            "our threads, % of a core",
            "all, %",
            "scrape, ms",
            "top, ms",
            "report, ms"));
    for (Jdk jdk : setup.jdks()) {
      for (int times : new int[] {1, 10}) {
        measure(jdk, "routes", 100 * times, "mode=pace");
        measure(jdk, "threads", 500 * times, Side.HUGE_LIMIT);
        measure(jdk, "queued", 100 * times, "max-concurrent=export:1");
      }
    }
  }

  private void measure(Jdk jdk, String what, int count, String option) {
    try (Child jvm =
        setup
            .fork(jdk)
            .heap("1g")
            .agent(option, "prometheus=0", "log=info", "report=none")
            .main(Setup.PROGRAMS + "Crowded", what, "" + count, "" + setup.millis())
            .start()) {
      double ourPercent = Double.parseDouble(jvm.awaitLine("cpu "));
      Duration cpuBefore = cpu(jvm);
      LockSupport.parkNanos(setup.millis() * 1_000_000);
      double allPercent = 100.0 * cpu(jvm).minus(cpuBefore).toMillis() / setup.millis();
      String address =
          jvm.stderr().lines().filter(line -> line.startsWith(ENDPOINT)).findFirst().orElseThrow();
      String pid = "" + jvm.pid();
      Setup.printRow(
          List.of(
              "" + jdk.version(),
              count + " " + what,
              "%.2f".formatted(ourPercent),
              "%.0f".formatted(allPercent),
              millis(() -> scrape(address.substring(ENDPOINT.length()))),
              millis(() -> setup.fork(jdk).cli("top", pid).run().succeeded()),
              millis(() -> setup.fork(jdk).cli("report", pid).run().succeeded())));
      jvm.terminate();
    }
  }

  private static Duration cpu(Child jvm) {
    return ProcessHandle.of(jvm.pid()).orElseThrow().info().totalCpuDuration().orElseThrow();
  }

  private String millis(Runnable work) {
    Sample sample = new Sample();
    for (int i = 0; i < setup.forks; i++) {
      long start = System.nanoTime();
      work.run();
      sample.add((System.nanoTime() - start) / 1e6);
    }
    return sample.describe(0);
  }

  private static void scrape(String address) {
    URI uri = URI.create("http://" + address + "/metrics");
    try (InputStream in = uri.toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
