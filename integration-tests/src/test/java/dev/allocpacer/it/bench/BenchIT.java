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
    String quick =
        " --on "
            + Jdk.oldest().version()
            + ":g1 -n 1 -Dseconds=1 -Dwarmup=0 -DliveMb=10 -J-Xmx128m";
    bench("noisy -v unpaced" + quick).succeeded();
    bench("noisy lock service,rows=2000,n=100 -v paced" + quick).succeeded();

    List<Run> runs = new Results(out).read();
    assertThat(runs).extracting(Run::variant).containsExactly("unpaced", "paced", "paced", "paced");
    assertThat(runs).allMatch(run -> run.figures().p99Millis() > 0 && run.figures().errors() == 0);
    assertThat(out.resolve(runs.get(1).folder()).toFile().list())
        .contains("gc.log", "stderr.txt", "report.json");
    assertThat(bench("").succeeded().stdout()).isEqualTo(Table.render(runs)).contains("lower by");
  }

  @Test
  void anotherJarAlternatesWithTheUsualOne() throws IOException {
    Path other = Files.copy(Build.agentJar(), out.resolve("other.jar"));
    String stampede = "stampede,seconds=1,warmup=0,liveMb=8,clients=1,exportMb=8";
    String on = " --on " + Jdk.oldest().version() + ":serial";
    bench(stampede + on + " -n 1 -v paced -v jar=" + other + ",mode=observe").succeeded();

    List<Run> runs = new Results(out).read();
    assertThat(runs).hasSize(2).allMatch(run -> run.figures().throughput() > 0);
    assertThat(out.resolve(runs.get(0).folder()).resolve("command.txt"))
        .content()
        .contains("-javaagent:" + Build.agentJar() + "=report");
    assertThat(out.resolve(runs.get(1).folder()).resolve("command.txt"))
        .content()
        .contains("-javaagent:" + other + "=mode=observe,report");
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
