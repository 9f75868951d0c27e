package dev.allocpacer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.Leak;
import dev.allocpacer.snapshot.LightDelay;
import dev.allocpacer.snapshot.NativeMemory;
import dev.allocpacer.snapshot.Route;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.Status;
import dev.allocpacer.snapshot.TaskMemory;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TopFrameTest {
  private static final long MB = 1 << 20;

  private Leak leak = Leak.NONE;

  @Test
  void theSummaryShowsTheAllowedRateOrUnderShenandoahTheTax() {
    assertThat(frame("pace", "adaptive", List.of()))
        .contains("48 MB of", "runway 250 ms", "phase mark", "allowed 30 MB/s", "pacing: why")
        .doesNotContain("ago");
    assertThat(frame("pace", "shenandoah", List.of())).contains("tax 2.50x, budget 4 MB");
  }

  @Test
  void theCulpritIsNamedAndLeadsTheRoutesAsText() {
    assertThat(frame("pace", "adaptive", List.of()))
        .containsSubsequence("concurrent-tasks: GET /", "-Xmx512m", "ROUTE", "u001bx", "GET /a")
        .doesNotContain("\u001b");
  }

  @Test
  void aLeakShowsItsSiteItsRateAndTheTimeThatIsLeft() {
    leak = new Leak(true, 0, 48 * MB, 20 * MB, MB / 60.0, 960_000.0, List.of());
    assertThat(frame("pace", "adaptive", List.of()))
        .contains("app.A.b(A.java:7)", "rising by 60 MB/h", "fill the heap in 16 min");
  }

  @Test
  void observingShowsWhatWouldHaveBeenWaited() {
    assertThat(frame("observe", "adaptive", List.of(pool("a", 1, false))))
        .contains("WOULD WAIT", "22 ms")
        .doesNotContain("11 ms");
  }

  @Test
  void anAllocatorOutOfReachIsMarkedAndExplained() {
    assertThat(frame("pace", "adaptive", List.of(pool("loop-#", 9, true))))
        .containsPattern("out of reach +loop-#")
        .contains("start with -javaagent");
  }

  @Test
  void aShortScreenKeepsTheFastestAllocatorsAndAnOldFrameSaysSo() {
    List<Allocator> many = IntStream.range(0, 50).mapToObj(i -> pool("p" + i, i, false)).toList();
    List<String> lines = TopFrame.render(snapshot("pace", "adaptive", many), 9000, 18);
    assertThat(lines).hasSize(18);
    assertThat(String.join("\n", lines)).containsSubsequence("9 s ago", "p49", "p48");
  }

  private static Allocator pool(String name, long megabytesPerSecond, boolean outOfReach) {
    return new Allocator(
        name, "pool", MB, 0, megabytesPerSecond * MB, 3, 11, 22, outOfReach, List.of());
  }

  private String frame(String mode, String policy, List<Allocator> allocators) {
    return String.join("\n", TopFrame.render(snapshot(mode, policy, allocators), 0, 40));
  }

  private Snapshot snapshot(String mode, String policy, List<Allocator> allocators) {
    Snapshot saved = SavedReports.read(CliTest.FORMAT_1);
    return new Snapshot(
        saved.jvm(),
        1000,
        mode,
        policy,
        "zgc",
        500,
        new Diagnosis("concurrent-tasks", "GET /\u001bx", 512 * MB, "app.A.b(A.java:7)", null),
        new Status(
            "pacing", "why", "mark", 48 * MB, 16 * MB, 64 * MB, 250.0, 30.0 * MB, 4 * MB, 2.5, 0.5),
        saved.pacing(),
        allocators,
        List.of(
            new Route("GET /a", 5, 9 * MB, MB, 0, 0, 0, 0),
            new Route("GET /\u001bx", 2, MB, MB, MB, 0, 0, 0)),
        List.of(),
        leak,
        LightDelay.NONE,
        TaskMemory.NONE,
        saved.directMemory(),
        NativeMemory.NONE,
        List.of(),
        List.of(),
        List.of(),
        saved.trouble(),
        List.of(),
        saved.rewriting(),
        List.of());
  }
}
