package dev.allocpacer.it.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Runs one variant in one cell, and adds it to the results.
 *
 * @param usualJar the agent, unless the variant names another
 */
record Runner(Results results, Path usualJar) {
  /** Returns nothing if the variant does not exist for this cell, or if the run was interrupted. */
  Optional<Run> run(Cell cell, Variant variant) throws IOException {
    Platform platform = cell.platform();
    Optional<Gc> gc = variant.collector(platform);
    if (gc.isEmpty() || !variant.appliesTo(cell.workload())) {
      return Optional.empty();
    }
    Path jar = variant.jar(usualJar);
    String build = variant.hasAgent() ? checksum(jar) : "";
    Path folder = results.newRunFolder(cell.label() + " " + variant.label());
    Fork fork = Fork.on(platform.jdk(), folder).agentJar(jar).gc(gc.get()).gcLog();
    variant.configure(fork);
    Run run =
        new Run(
            cell.workload().label(),
            platform.label(),
            variant.label(),
            build,
            String.valueOf(folder.getFileName()),
            cell.goal(),
            measure(new Launch(cell.workload(), platform, fork)));
    if (isShuttingDown()) {
      // The shutdown has killed the workload, so the run says nothing about the agent.
      return Optional.empty();
    }
    results.append(run);
    return Optional.of(run);
  }

  private static @Nullable Figures measure(Launch launch) {
    try {
      Launch.Ended ended = launch.run();
      Outcome outcome = ended.outcome();
      return Figures.of(ended.line(), outcome.gcLog(), report(outcome));
    } catch (IllegalStateException failure) {
      System.err.println(failure.getMessage());
      return null;
    }
  }

  /** There is no report with mode=off, from an agent that stepped aside, or from a killed JVM. */
  private static @Nullable JsonNode report(Outcome outcome) {
    try {
      return outcome.report();
    } catch (IllegalStateException missing) {
      return null;
    }
  }

  private static boolean isShuttingDown() {
    try {
      Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
      return false;
    } catch (IllegalStateException inProgress) {
      return true;
    }
  }

  private static String checksum(Path file) throws IOException {
    CRC32 crc = new CRC32();
    crc.update(Files.readAllBytes(file));
    return Long.toHexString(crc.getValue());
  }
}
