package dev.allocpacer.it.operate;

import static dev.allocpacer.it.operate.Operator.OWN_STATE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.cli.Cli;
import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class AttachRoundsIT {
  private static final int ROUNDS = 20;

  /** Threads and loaders go soon after a detach, not at once. Each try is a full collection. */
  private static final int TRIES = 10;

  private final Jdk jdk = Jdk.newest();
  private int censuses;

  @Test
  void twentyRoundsLeaveNoThreadFileOrClassLoader() {
    try (Child child = Operator.serve(Fork.on(jdk).flags("-XX:TieredStopAtLevel=1"))) {
      // The first attach starts the JVM's listener, and puts the jar on the class path for good.
      round(child, "include=*", "jmx=true", "prometheus=0");
      assertThat(agentLoaders(child)).isEmpty();
      String afterOne = census(child);

      for (int round = 1; round < ROUNDS; round++) {
        round(child, round == 1 ? "include=*" : "include=" + Service.class.getName());
      }

      assertThat(agentLoaders(child)).isEmpty();
      assertThat(census(child)).as("threads and open files").isEqualTo(afterOne);
      Operator operator = new Operator(jdk, child);
      assertThat(operator.stateFolder()).isEmptyDirectory();
      assertThat(operator.exit().agentLines()).isEmpty();
    }
  }

  /** The commands run in this JVM, which saves forty starts. */
  private static void round(Child child, String... options) {
    String pid = Long.toString(child.pid());
    String[] attach =
        Stream.concat(
                Stream.of("attach", pid, OWN_STATE, "limit=job-*:5MB/s", "report=r.json"),
                Stream.of(options))
            .toArray(String[]::new);
    assertThat(Cli.run(attach, Build.agentJar())).isZero();
    assertThat(Cli.run(new String[] {"detach", pid}, Build.agentJar())).isZero();
  }

  private String census(Child child) {
    String label = "census " + ++censuses + ": ";
    child.send(label);
    return child.awaitLine(label);
  }

  private List<String> agentLoaders(Child child) {
    String jcmd = jdk.tool("jcmd").toString();
    List<String> loaders = List.of();
    for (int tries = 0; tries == 0 || (tries < TRIES && !loaders.isEmpty()); tries++) {
      String histogram =
          Child.run(jcmd, Long.toString(child.pid()), "GC.class_histogram").succeeded().stdout();
      assertThat(histogram).contains("java.lang.String");
      loaders = histogram.lines().filter(line -> line.endsWith(".IsolatedLoader")).toList();
    }
    return loaders;
  }
}
