package dev.allocpacer.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class BenchIT {
  private final Path out = Build.newFolder("bench");

  @Test
  void runsInPiecesAddUpToOneTableAndEachKeepsItsLogs() throws IOException {
    Path other = Files.copy(Build.agentJar(), out.resolve("other.jar"));
    String off = "jar=" + other + ",mode=off";
    // The two lengths put the time limits of a request and of a run beyond any busy machine.
    String tiny =
        "small-server,idleMillis=0,liveMb=1,timeoutSeconds=120,seconds=120,-Xmx128m -n 1 --on ";
    bench(tiny + Jdk.oldest().version() + ":serial -v paced -v " + off).succeeded();
    String table =
        bench(tiny + Jdk.oldest().version() + ":serial -v empty --yardstick empty")
            .succeeded()
            .stdout();

    List<Run> runs = new Results(out).read();
    assertThat(runs).extracting(Run::variant).containsExactly("paced", off, "empty");
    // Twenty answers of two bytes, and 1,024 rows.
    assertThat(runs).extracting(run -> run.figures().result()).containsOnly(1064L);
    assertThat(out.resolve(runs.get(0).folder()).toFile().list())
        .contains("gc.log", "stderr.txt", "report.json");
    assertThat(command(runs.get(0))).contains("-javaagent:" + Build.agentJar() + "=report");
    assertThat(command(runs.get(1))).contains("-javaagent:" + other + "=mode=off,report");
    assertThat(command(runs.get(2))).containsPattern("-javaagent:.*empty.jar");
    assertThat(table)
        .contains(Table.render(Comparison.of(runs, Variant.EMPTY)), "of 2 rows hold")
        .doesNotContain("open:");
  }

  private String command(Run run) throws IOException {
    return Files.readString(out.resolve(run.folder()).resolve("command.txt"));
  }

  @Test
  void aWrongNameIsAnsweredWithTheRightOnes() {
    Outcome outcome = bench("nosy");

    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.stderr().lines()).singleElement().asString().contains("'nosy'", "noisy");
  }

  private Outcome bench(String words) {
    List<String> command =
        new ArrayList<>(
            List.of("-jar", Build.target().resolve("bench.jar").toString(), "-o", out.toString()));
    if (!words.isEmpty()) {
      command.addAll(List.of(words.split(" ")));
    }
    return Fork.on(Jdk.oldest()).launch(command.toArray(String[]::new)).run();
  }
}
