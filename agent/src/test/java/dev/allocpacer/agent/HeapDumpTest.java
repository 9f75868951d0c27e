package dev.allocpacer.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HeapDumpTest {
  @Test
  void theFlagNamesAFolderAFileOrNothing(@TempDir Path folder) {
    assertThat(Path.of(HeapDump.pathFor(folder.toString(), 7)))
        .isEqualTo(folder.resolve("java_pid7.hprof"));
    assertThat(Path.of(HeapDump.pathFor(folder.resolve("heap-%p.bin").toString(), 7)))
        .isEqualTo(folder.resolve("heap-7.bin"));
    assertThat(Path.of(HeapDump.pathFor("", 7)))
        .isEqualTo(Path.of("java_pid7.hprof").toAbsolutePath());
  }
}
