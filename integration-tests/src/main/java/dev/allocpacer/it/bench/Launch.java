package dev.allocpacer.it.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Outcome;
import dev.allocpacer.it.workload.BusyProcess;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/**
 * One run of a workload. The workload's own flags are added last, so they override the program's.
 *
 * @param fork the JVM under test, which has its collector and any agent
 */
record Launch(Workload workload, Platform platform, Fork fork) {
  /** Beyond any small program's own default length, and beyond the agent's longest default wait. */
  private static final Duration SPARE_TIME = Duration.ofSeconds(45);

  /** Large servers take long to start and to warm up. */
  private static final Duration SERVER_SPARE_TIME = Duration.ofSeconds(150);

  /** A server whose heap is full may never finish its shutdown. */
  private static final Duration SHUTDOWN_TIME = Duration.ofSeconds(8);

  /** The JVM under test when it has ended, and the JSON line with its results. */
  record Ended(Outcome outcome, JsonNode line) {}

  /**
   * Runs the workload. Its property busy starts that many processes beside the JVM, each of which
   * uses a processor.
   *
   * @throws IllegalStateException if it hung, or ended without a result
   */
  Ended run() {
    List<Child> neighbours = new ArrayList<>();
    try {
      for (int i = 0; i < workload.number("busy"); i++) {
        neighbours.add(
            Fork.on(platform.jdk(), fork.folder().resolve("busy-" + i))
                .gc(Gc.SERIAL)
                .timeout(Duration.ofHours(1))
                .main(BusyProcess.class)
                .start());
      }
      return workload.program().launcher().run(this);
    } finally {
      neighbours.forEach(Child::close);
    }
  }

  /**
   * Sets both the initial and the maximum heap to the workload's -Xmx, or else to the usual size.
   */
  void fixHeap(String usual) {
    fork.heap(workload.last("-Xmx").orElse(usual));
  }

  /** Runs a small program that makes its own load. */
  Ended alone(List<String> flags, Class<?> mainClass, String... arguments) {
    fork.flags(flags).main(mainClass, arguments);
    return runToEnd(SPARE_TIME);
  }

  /** Runs the large server that the fork describes, which makes its own load. */
  Ended embedded() {
    return runToEnd(SERVER_SPARE_TIME);
  }

  /**
   * Runs the server that the fork describes, and its load in another JVM.
   *
   * @param awaitPort waits until the server is ready
   * @param load takes the port and the argument, and the workload's properties
   */
  Ended driven(Function<Child, String> awaitPort, Class<?> load, String argument) {
    Duration timeout = timeout(SERVER_SPARE_TIME);
    try (Child server = fork.flags(workload.flags()).timeout(timeout).start()) {
      Outcome loaded =
          Fork.on(platform.jdk(), fork.folder().resolve("load"))
              // It should neither pause nor take more of the server's CPU than it must.
              .gc(Gc.SERIAL)
              .heap("512m")
              .flags("-Xmn400m", "-XX:TieredStopAtLevel=1")
              .flags(workload.flags().stream().filter(flag -> flag.startsWith("-D")).toList())
              .libraries(Build.JETTY_H2_JACKSON)
              .timeout(timeout)
              .main(load, awaitPort.apply(server), argument)
              .run();
      return new Ended(server.terminate(SHUTDOWN_TIME), loaded.jsonLine());
    }
  }

  private Ended runToEnd(Duration spareTime) {
    Outcome outcome = fork.flags(workload.flags()).timeout(timeout(spareTime)).run();
    return new Ended(outcome, outcome.jsonLine());
  }

  private Duration timeout(Duration spareTime) {
    return spareTime.plusSeconds(workload.number("seconds|secs") + workload.number("warmup|warm"));
  }
}
