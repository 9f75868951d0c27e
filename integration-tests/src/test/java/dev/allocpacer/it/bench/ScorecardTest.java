package dev.allocpacer.it.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Gc;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ScorecardTest {
  @Test
  void everyProgramIsInTheFullForm() {
    Stream<String> scored =
        Stream.of(Group.values())
            .flatMap(group -> Scorecard.FULL.workloads(group).keySet().stream())
            .map(workload -> workload.program().name());

    assertThat(scored).containsAll(Catalog.names());
  }

  @ParameterizedTest
  @EnumSource
  void eachWorkloadIsInOneGroupAndOnEachJvmOnce(Group group) {
    List<String> collectors = Stream.of(Gc.values()).map(Gc::label).toList();

    assertThat(Scorecard.QUICK.workloads(group)).isNotEmpty();
    assertThat(Scorecard.FULL.workloads(group))
        .allSatisfy(
            (workload, jvms) -> {
              assertThat(Scorecard.goal(workload, Gc.G1).group()).isEqualTo(group);
              assertThat(Workload.parse(workload.label())).isEqualTo(workload);
              assertThat(jvms)
                  .doesNotHaveDuplicates()
                  .allMatch(jvm -> collectors.contains(jvm.replaceFirst("^(17|21|25):", "")));
            });
  }

  @Test
  void boundsBelongToTheirCollectorAndSettings() {
    Workload stampede = Workload.parse("stampede");

    assertThat(Scorecard.goal(stampede, Gc.G1).bounds()).containsExactly(Bound.parse("full<=4"));
    assertThat(Scorecard.goal(stampede, Gc.PARALLEL).bounds()).isEmpty();
    assertThat(Scorecard.goal(Workload.parse("stampede,clients=3"), Gc.G1))
        .isEqualTo(Goal.of(Group.BURST));
    assertThat(Scorecard.goal(Workload.parse("stampede,export=stream,clients=3"), Gc.G1))
        .isEqualTo(Goal.of(Group.HEALTHY));
    assertThat(Scorecard.goal(Workload.parse("noisy"), Gc.G1)).isEqualTo(Goal.of(Group.OVERLOAD));
  }
}
