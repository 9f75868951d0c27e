package dev.allocpacer.it.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The cells in which the agent must earn a {@link Verdict} that holds. */
enum Scorecard {
  /** One run of each side, and most workloads on one JVM. */
  QUICK(1),
  FULL(3);

  /**
   * A workload, and after the bar its JVMs besides 25 G1 and 25 ZGC, on which all run. A JVM with a
   * star is in the quick form too.
   */
  private static final String ROWS =
      """
      noisy                                 | 25:g1* 25:zgc* 25:shenandoah*
      noisy,onePool=true                    | 25:zgc*
      noisy,busy=2                          | 25:zgc*
      noisy,onePool=true,rate=3000,busy=2   | 25:shenandoah*
      noisy,onePool=true,hogs=3,liveMb=500,-Xmx1g | 21:zgc*
      service                               | 25:zgc*
      stampede                              | 25:g1*
      stampede,export=stream                | 25:g1*
      stampede,export=runaway               |
      shop-exports                          | 25:g1*
      shop-mixed                            | 25:g1* 21:g1
      shop-exports-virtual                  |
      shop-mixed-virtual                    |
      jdk-only                              | 25:zgc*
      crowd                                 | 25:zgc*
      churn-threads                         | 25:zgc*
      virtual                               | 25:zgc*
      lock                                  | 25:zgc*
      humongous                             | 25:g1*
      bursts                                | 25:zgc*
      direct                                |
      leak                                  |
      full-but-fine                         | 25:zgc*
      field-equal-allocators                | 21:shenandoah* 21:shenandoah-pacer
      field-humongous-bursts                | 21:g1*
      field-breaker                         | 17:g1*
      field-uploads                         | 17:g1*
      field-backlog                         | 17:g1*
      field-gc-locker                       | 17:g1*
      field-direct                          | 17:g1*
      field-direct,-XX:+DisableExplicitGC   | 17:g1
      vertx-worker                          | 25:zgc*
      vertx-loop                            |
      vertx-both                            | 25:zgc*
      hazelcast-query                       | 17:g1*
      hazelcast-update                      | 25:zgc*
      spark-batch                           | 25:zgc*
      spark-mixed                           |
      """;

  private final int runs;

  Scorecard(int runs) {
    this.runs = runs;
  }

  int runs() {
    return runs;
  }

  List<Cell> cells(List<String> commonFlags) {
    List<Cell> cells = new ArrayList<>();
    for (String row : ROWS.lines().toList()) {
      List<String> words = List.of(row.split("[ |]+"));
      Workload workload = Workload.parse(words.get(0), commonFlags).get(0);
      Stream.concat(Stream.of("25:g1", "25:zgc"), words.stream().skip(1))
          .filter(jvm -> this == FULL || jvm.endsWith("*"))
          .map(jvm -> Platform.parse(jvm.replace("*", "")).get(0))
          .distinct()
          .forEach(platform -> cells.add(new Cell(workload, platform)));
    }
    return cells;
  }
}
