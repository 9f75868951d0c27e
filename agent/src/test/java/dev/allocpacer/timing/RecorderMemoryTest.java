package dev.allocpacer.timing;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLongArray;
import org.junit.jupiter.api.Test;

class RecorderMemoryTest {
  private static final int LONGEST_NANOS = 2_000_000_000;

  private final PhaseRecorder recorder = new PhaseRecorder();
  private final Random random = new Random(1);

  @Test
  void memoryIsFlatOverAMillionCycles() throws IllegalAccessException {
    simulate(10_000);
    long early = retainedBytes();

    simulate(990_000);

    assertThat(retainedBytes()).isEqualTo(early);
    assertThat(recorder.phases().get(0).count()).isEqualTo(1_000_000);
  }

  @Test
  void aFullTreeOfPhasesThatEachLastedTwoSecondsHoldsUnderFiveMegabytes()
      throws IllegalAccessException {
    for (int i = 0; i < PhaseRecorder.MAX_PHASES; i++) {
      recorder.record(recorder.phase(null, "P" + i, Recurrence.AGGREGATED), LONGEST_NANOS);
    }

    assertThat(retainedBytes()).isLessThan(5 << 20);
  }

  private void simulate(int cycles) {
    PhaseNode pause = recorder.phase(null, "Pause Young", Recurrence.SET_ONCE);
    PhaseNode copy = recorder.phase(pause, "ObjCopy", Recurrence.AGGREGATED);
    for (int i = 0; i < cycles; i++) {
      Cycle cycle = recorder.beginCycle();
      cycle.add(pause, random.nextInt(LONGEST_NANOS));
      cycle.addWorker(copy, i % 8, random.nextInt(LONGEST_NANOS));
      cycle.end();
      recorder.waited(random.nextInt(LONGEST_NANOS));
      recorder.ticked(random.nextInt(LONGEST_NANOS));
      recorder.collectionEnded();
    }
  }

  private long retainedBytes() throws IllegalAccessException {
    return bytesFrom(recorder, Collections.newSetFromMap(new IdentityHashMap<>()));
  }

  /** Walks everything reachable, at 8 bytes a field or element and 16 an object. */
  private static long bytesFrom(Object object, Set<Object> seen) throws IllegalAccessException {
    if (object == null || !seen.add(object)) {
      return 0;
    }
    long bytes = 16;
    if (object instanceof long[] array) {
      bytes += 8L * array.length;
    } else if (object instanceof AtomicLongArray array) {
      bytes += 8L * array.length();
    } else if (object instanceof Map<?, ?> map) {
      bytes += bytesFrom(map.keySet(), seen) + bytesFrom(map.values(), seen);
    } else if (object instanceof Collection<?> elements) {
      for (Object element : elements) {
        bytes += 8 + bytesFrom(element, seen);
      }
    }
    for (Class<?> type = object.getClass();
        !type.getName().startsWith("java.");
        type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
          bytes += 8 + (field.getType().isPrimitive() ? 0 : bytesFrom(field.get(object), seen));
        }
      }
    }
    return bytes;
  }
}
