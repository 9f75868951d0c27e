package dev.allocpacer.pacing.task;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.frameworks.Frameworks;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkNamesTest {
  private final List<Runnable> executed = new ArrayList<>();
  private final ExecutorService pool =
      new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new SynchronousQueue<>()) {
        @Override
        public void execute(Runnable task) {
          executed.add(task);
        }
      };

  private static Runnable export(int rows) {
    return () -> System.out.print(rows);
  }

  private static Runnable lookUp(int id) {
    return () -> System.err.print(id);
  }

  private void assertTwoOfOneKindAndOneOfAnother() {
    List<Integer> kinds = executed.stream().map(WorkNames::hashOf).toList();
    assertThat(kinds.get(0)).isEqualTo(kinds.get(1)).isNotEqualTo(kinds.get(2));
  }

  @Test
  void submittedLambdasAreToldApart() {
    Stream.of(export(1), export(2), lookUp(1)).forEach(pool::submit);
    assertTwoOfOneKindAndOneOfAnother();
  }

  @Test
  void soAreTheStagesOfCompletableFutures() {
    CompletableFuture.runAsync(export(1), pool);
    CompletableFuture.completedFuture(0).thenRunAsync(export(2), pool);
    CompletableFuture.completedFuture(0).thenRunAsync(lookUp(1), pool);
    assertTwoOfOneKindAndOneOfAnother();
  }

  @Test
  void soAreThePiecesOfParallelStreams() throws ReflectiveOperationException {
    Function<Integer, Integer> twice = n -> 2 * n;
    Function<Integer, Integer> square = n -> n * n;
    List<Integer> kinds =
        Stream.of(twice, twice, square)
            .map(mapper -> WorkNames.hashOf(Stream.of(1).parallel().map(mapper)))
            .toList();
    assertThat(kinds.get(0)).isEqualTo(kinds.get(1)).isNotEqualTo(kinds.get(2));
    // A piece holds that stage in this field.
    Field helper = Class.forName("java.util.stream.AbstractTask").getDeclaredField("helper");
    assertThat(Frameworks.holdsWrappedWork(helper.getDeclaringClass().getName(), helper.getName()))
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource({
    "/orders/17/export, /orders/9f3b-42/export, true",
    "/orders/17/export, /orders/17, false",
    "/orders/17/export, /orders/17/status, false",
    "/a/b, /b/a, false",
    "/export, /row, false"
  })
  void pathsThatDifferOnlyInIdentifiersAreOneRoute(String one, String other, boolean same) {
    assertThat(WorkNames.hashOfPath(one) == WorkNames.hashOfPath(other)).isEqualTo(same);
  }
}
