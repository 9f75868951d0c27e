package dev.allocpacer.it.operate;

import com.fasterxml.jackson.databind.JsonNode;
import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Runs the command line against one JVM that the test started. */
record Operator(Jdk jdk, Path jar, Child jvm) {
  /** Relative, so that each JVM keeps its state in its own working folder. */
  static final String OWN_STATE = "state-dir=state";

  Operator(Jdk jdk, Child jvm) {
    this(jdk, Build.agentJar(), jvm);
  }

  /** Starts {@link Service} and waits for its {@code main}. */
  static Child serve(Fork fork) {
    Child child = fork.heap("64m").main(Service.class).start();
    child.awaitLine("ready");
    return child;
  }

  static Outcome command(Jdk jdk, Path jar, String... words) {
    return Fork.on(jdk)
        .flags("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
        .agentJar(jar)
        .cli(words)
        .run();
  }

  /** Runs {@code VERB PID MORE...}. */
  Outcome run(String verb, String... more) {
    List<String> words = new ArrayList<>(List.of(verb, Long.toString(jvm.pid())));
    words.addAll(List.of(more));
    return command(jdk, jar, words.toArray(String[]::new));
  }

  /** Runs each {@code VERB MORE...} at the same time, and returns the successes first. */
  List<Outcome> runAtOnce(List<String> one, List<String> other) {
    List<Child> commands = new ArrayList<>();
    for (List<String> words : List.of(one, other)) {
      List<String> all = new ArrayList<>(words);
      all.add(1, Long.toString(jvm.pid()));
      commands.add(Fork.on(jdk).agentJar(jar).cli(all.toArray(String[]::new)).start());
    }
    return commands.stream()
        .map(Child::await)
        .sorted(Comparator.comparing(Outcome::exitCode))
        .toList();
  }

  JsonNode report() {
    return run("report", "-o", "report.json").succeeded().report();
  }

  Path stateFolder() {
    return jvm.folder().resolve("state");
  }

  List<String> stateFiles() {
    String[] names = stateFolder().toFile().list((folder, name) -> name.endsWith(".state"));
    return names == null ? List.of() : List.of(names);
  }

  void awaitStateFile() {
    jvm.awaitThat("the state file", () -> !stateFiles().isEmpty());
  }

  Outcome exit() {
    jvm.send("exit");
    return jvm.await().succeeded();
  }
}
