package dev.allocpacer.it.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class DemoIT {
  private final Path temporary = Build.newFolder("demo");

  @Tag("long")
  @Test
  void theJarAloneRunsBothSidesAndLeavesNothingBehind() throws IOException {
    Path jar = Files.copy(Build.agentJar(), Build.newFolder("a b=c").resolve("other name.jar"));

    Outcome outcome = demo().agentJar(jar).cli("demo", "--seconds", "1").run().succeeded();

    assertThat(outcome.stderr()).contains("Without the agent", "With the agent", "warm-up", "1/1");
    assertThat(outcome.stdout())
        .containsSubsequence("A stampede", "OutOfMemoryErrors", "exports/s", "A noisy neighbour")
        .containsPattern("request p99 +[\\d,.]+ ms +[\\d,.]+ ms")
        .containsPattern("batch threads waited +- +[\\d,]+ ms");
    assertThat(temporary).isEmptyDirectory();
  }

  @Test
  void stoppingTheDemoEndsItsJvmAndRemovesItsFiles() {
    try (Child demo = demo().cli("demo", "--seconds", "60").start()) {
      ProcessHandle handle = ProcessHandle.of(demo.pid()).orElseThrow();
      demo.awaitThat("progress", () -> demo.stderr().contains("warm-up"));
      List<ProcessHandle> children = handle.children().toList();
      demo.terminate();

      assertThat(children).isNotEmpty().noneMatch(ProcessHandle::isAlive);
      assertThat(temporary).isEmptyDirectory();
    }
  }

  @Test
  void aLengthOfZeroIsWrongUsage() {
    Outcome outcome = demo().cli("demo", "--seconds", "0").run();

    assertThat(outcome.exitCode()).isEqualTo(2);
    assertThat(outcome.stderr()).contains("--seconds must be from 1");
  }

  private Fork demo() {
    return Fork.on(Jdk.newest()).property("java.io.tmpdir", temporary);
  }
}
