package dev.allocpacer.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The texts have the forms that JDK 17 and 25 print. */
class RoomCheckTest {
  private static final String HEAP_OF_64_MB = "-XX:MaxHeapSize=67108864 -XX:SoftMaxHeapSize=1 ";

  private final Map<String, String> outputs = new HashMap<>(Map.of("VM.flags", HEAP_OF_64_MB));
  private LongSupplier errors = () -> 0;
  private long nanos;

  private String obstacle() {
    return new RoomCheck(this::run, () -> nanos += 1_000_000_000).obstacle();
  }

  private String run(String command) {
    return command.equals("VM.info")
        ? "OutOfMemoryError java_heap_errors=" + errors.getAsLong() + "\n"
        : outputs.getOrDefault(command, "");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        " garbage-first heap   total 65536K, used 61440K [0x0\n Metaspace       used 9000K",
        "garbage-first heap   total reserved 65536K, committed 65536K, used 61440K [0x0",
        "DefNew     total 19648K, used 15552K [0x0\n eden space 17472K,  89% used [0x0\n"
            + " from space 2176K,   0% used [0x0\n to   space 2176K,   0% used [0x0\n"
            + "Tenured    total 43712K, used 43712K [0x0",
        " ZHeap           used 60M, capacity 64M, max capacity 64M",
        "Shenandoah Heap\n 65536K max, 65536K soft max, 65536K committed, 61440K used"
      })
  void aHeapWithFourMegabytesFreeIsRefusedOnEveryCollector(String heap) {
    outputs.put("GC.heap_info", heap);
    assertThat(obstacle()).contains("heap has no room", "at most 4 MB free");

    outputs.put("VM.flags", "-XX:MaxHeapSize=" + (128 << 20));
    assertThat(obstacle()).isNull();
  }

  @Test
  void theMetaspaceCountsOnlyWhatIsLeftOfItsCap() {
    outputs.put("VM.flags", HEAP_OF_64_MB + "-XX:MaxMetaspaceSize=" + (64 << 20));
    assertThat(obstacle()).isNull();

    outputs.put(
        "VM.metaspace basic scale=1",
        "Both:  75480 bytes used.\nBoth:  83886080 bytes reserved,  62914560 bytes ( 75%) committed.");
    assertThat(obstacle()).contains("metaspace has no room", "at most 4 MB free");
  }

  @Test
  void errorsAreAnObstacleOnlyWhileTheyGoOn() {
    errors = () -> 29;
    assertThat(obstacle()).isNull();

    errors = () -> nanos;
    assertThat(obstacle()).contains("keeps running out");
  }

  @Test
  void aStallingZgcIsWatchedUntilItsOldCollectionHasEnded() {
    outputs.put("VM.flags", HEAP_OF_64_MB + "-XX:+UseZGC");
    UnaryOperator<String> stalling =
        command ->
            command.equals("GC.heap_info")
                ? "ZHeap used " + (nanos < 6_000_000_000L ? 64 : 30) + "M, capacity 64M"
                : run(command);

    assertThat(new RoomCheck(stalling, () -> nanos += 1_000_000_000).obstacle()).isNull();
  }

  @Test
  void aJvmThatTellsNothingIsLeftToTheAgentsOwnLook() {
    outputs.clear();
    assertThat(obstacle()).isNull();
  }
}
