package dev.allocpacer.gc.steering;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.Collector;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ExplicitCollectionsTest {
  @ParameterizedTest
  @EnumSource(names = {"SHENANDOAH", "SHENANDOAH_GENERATIONAL", "SERIAL", "PARALLEL", "OTHER"})
  void noCollectionIsAskedForThatWouldPauseOrClearSoftReferences(Collector collector) {
    GcSteering steering = GcSteering.of(collector);
    steering.collect();
    assertThat(steering.canCollect()).isFalse();
    assertThat(steering.notes()).isEmpty();
  }
}
