package dev.allocpacer.it.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** What a process that has ended left behind. */
public record Outcome(
    List<String> command, Path folder, int exitCode, String stdout, String stderr) {
  static final String REPORT = "report.json";
  static final String GC_LOG = "gc.log";

  private static final ObjectMapper JSON = new ObjectMapper();
  private static final int SHOWN_CHARACTERS = 4000;

  /** Returns this, or throws with the process's output if its exit code was not 0. */
  public Outcome succeeded() {
    if (exitCode != 0) {
      throw new IllegalStateException("failed: " + this);
    }
    return this;
  }

  /** Reads the report that {@link Fork#agentWithReport} asked for. */
  public JsonNode report() {
    try {
      return JSON.readTree(folder.resolve(REPORT).toFile());
    } catch (IOException e) {
      throw new IllegalStateException("no readable report: " + this, e);
    }
  }

  /** Reads the last line of stdout that is a JSON object, as a workload prints. */
  public JsonNode jsonLine() {
    String line =
        stdout
            .lines()
            .filter(candidate -> candidate.startsWith("{"))
            .reduce((earlier, later) -> later)
            .orElseThrow(() -> new IllegalStateException("no JSON line: " + this));
    try {
      return JSON.readTree(line);
    } catch (IOException e) {
      throw new IllegalStateException("a broken JSON line: " + this, e);
    }
  }

  /** Reads the log that {@link Fork#gcLog} asked for. */
  public GcLog gcLog() {
    return GcLog.read(folder.resolve(GC_LOG));
  }

  /** Returns the agent's log lines on stderr. */
  public List<String> agentLines() {
    return stderr.lines().filter(line -> line.startsWith("[allocpacer]")).toList();
  }

  /** Returns a command's stderr without the lines of progress that a slow machine brings. */
  public List<String> errorLines() {
    return stderr.lines().filter(line -> !line.startsWith("allocpacer: waiting for ")).toList();
  }

  @Override
  public String toString() {
    return "exit code %d in %s%n--- stdout%n%s%n--- stderr%n%s"
        .formatted(exitCode, folder, tail(stdout), tail(stderr));
  }

  private static String tail(String text) {
    return text.substring(Math.max(0, text.length() - SHOWN_CHARACTERS));
  }
}
