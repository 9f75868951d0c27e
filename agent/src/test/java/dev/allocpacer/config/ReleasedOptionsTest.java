package dev.allocpacer.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The released options, each away from its default. Rows are never changed or removed. */
class ReleasedOptionsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "mode=observe",
        "mode=off",
        "policy=shenandoah",
        "max-delay=250us",
        "shenandoah-cycle-slack=20",
        "shenandoah-idle-slack=5",
        "shenandoah-surcharge=1.5",
        "limit=100MB/s",
        "limit=batch-*:100m",
        "protect=a;b",
        "max-gc-overhead=10%",
        "log=off",
        "log=info",
        "log=debug",
        // Since 0.2.0.
        "max-queue-time=2s",
        "steer-gc=false",
        "tolerance=0ms",
        "shed=GET /api/export*",
        "abort=*",
        "limit=GET /api/export*:50MB/s"
      })
  void anOptionThatCouldBeSetStillCan(String option) {
    assertThat(Options.parse("").with(List.of(option)).settings())
        .isEqualTo(Options.parse(option).settings())
        .isNotEqualTo(Settings.defaults());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "include=com.example.*",
        "exclude=com.example.*",
        "report=none",
        "report=pacing-%p-%t.html",
        "phases=detailed",
        "prometheus=9464",
        "prometheus=0.0.0.0:9464",
        "jmx=true",
        "state-dir=none",
        "state-dir=state"
      })
  void anOptionForTheStartStillTakesEffect(String option) {
    assertThat(Options.parse(option).settings()).isNotEqualTo(Settings.defaults());
  }
}
