package dev.allocpacer.leak;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.gc.Collector;
import dev.allocpacer.snapshot.Leak;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjLongConsumer;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** Real objects and collections, with the test in the place of the probes. The heap has 256 MB. */
class LeakSearchTest {
  private static final long MB = 1 << 20;

  private final FakeProbes probes = new FakeProbes();
  private final List<Object> kept = new ArrayList<>();
  private String owner = "";
  private boolean exportRuns;
  private long nowMillis = 10_000;
  private long collections;
  private long liveBytes = 190 * MB;
  private final LeakSearch search =
      new LeakSearch(probes, this::origin, Collector.SERIAL, 256 * MB);

  private static final class FakeProbes implements Probes {
    @Nullable ObjLongConsumer<Object> listener;
    int insertions;
    boolean inserted;

    @Override
    public void insert(ObjLongConsumer<Object> connected) {
      listener = connected;
      inserted = true;
      insertions++;
    }

    @Override
    public void setInterval(long bytes) {}

    @Override
    public void disconnect() {
      listener = null;
    }

    @Override
    public void remove() {
      inserted = false;
    }

    @Override
    public boolean isOwn(String className) {
      return className.startsWith(LeakSearchTest.class.getName());
    }
  }

  private Origin origin() {
    boolean export = owner.equals("export");
    return new Origin(owner, () -> export && exportRuns);
  }

  private void allocate(String by, int samples, boolean keep) {
    owner = by;
    for (int i = 0; i < samples; i++) {
      byte[] object = new byte[16];
      probes.listener.accept(object, 32);
      if (keep) {
        kept.add(object);
      }
    }
  }

  /** The data grows by 10 MB a second, and the search looks ten times a second. */
  private void look() {
    nowMillis += 100;
    search.look(new Rise(5000, 100 * MB, liveBytes, 10.0 * MB, 9), nowMillis, collections);
  }

  private void collectUntilProven() {
    for (int i = 0; i < 3; i++) {
      look();
      System.gc();
      collections++;
    }
    look();
    Reference.reachabilityFence(kept);
  }

  private List<String> names() {
    return search.view().sources().stream().map(Leak.Source::name).toList();
  }

  @Test
  void withoutARiseNoClassIsChanged() {
    search.look(null, nowMillis, 0);
    assertThat(probes.insertions).isZero();
    assertThat(search.view()).isEqualTo(Leak.NONE);
  }

  @Test
  void theOneWhoseObjectsStayIsNamedWithItsLineAndNotTheHeaviestAllocator() {
    look();
    allocate("GET /report", 200, false);
    allocate("GET /item", 20, true);
    look();
    assertThat(names()).as("before any collection").isEmpty();
    collectUntilProven();
    Leak leak = search.view();
    assertThat(names()).containsExactly("GET /item");
    assertThat(leak.sources().get(0).site())
        .contains("LeakSearchTest.allocate(LeakSearchTest.java:");
    assertThat(leak.sources().get(0).leftBehindBytes()).isEqualTo(100 * MB);
    assertThat(leak.growing()).isTrue();
    assertThat(leak.millisUntilFull()).isEqualTo(6600);
  }

  @Test
  void aSampleKeepsItsLineWhenItsClassIsRetransformed() throws UnmodifiableClassException {
    Instrumentation instrumentation = ByteBuddyAgent.install();
    look();
    owner = "GET /item";
    Leaker.leak(probes.listener, kept);
    instrumentation.retransformClasses(Leaker.class);
    System.gc();
    collectUntilProven();
    assertThat(search.view().sources().get(0).site()).contains("Leaker.leak(LeakSearchTest.java:");
  }

  private static final class Leaker {
    static void leak(ObjLongConsumer<Object> listener, List<Object> kept) {
      for (int i = 0; i < 20; i++) {
        kept.add(new byte[16]);
        listener.accept(kept.get(i), 32);
      }
    }
  }

  @Test
  void whatATaskInFlightHoldsIsNotLeftBehind() {
    look();
    exportRuns = true;
    allocate("export", 40, true);
    allocate("GET /item", 20, true);
    collectUntilProven();
    assertThat(names()).containsExactly("GET /item");
    exportRuns = false;
    collectUntilProven();
    assertThat(names()).containsExactly("export", "GET /item");
  }

  @Test
  void aFewSurvivorsThatCannotExplainTheGrowthNameNobody() {
    look();
    allocate("GET /login", 5, true);
    nowMillis += 60_000;
    collectUntilProven();
    assertThat(names()).isEmpty();
    assertThat(search.view().growing()).isFalse();
  }

  @Test
  void aSoftCacheIsNoLeak() {
    look();
    allocate("GET /item", 20, true);
    for (int i = 0; i < 20; i++) {
      probes.listener.accept(Object.class, 0);
    }
    collectUntilProven();
    assertThat(search.view()).isEqualTo(Leak.NONE);
    search.look(null, nowMillis, collections);
    liveBytes = 225 * MB;
    look();
    look();
    assertThat(search.view().growing()).isFalse();
  }

  @Test
  void theProbesComeOutWhenTheRiseEndsAndDoNotReturnAtTheSameHeight() {
    look();
    allocate("GET /item", 20, true);
    collectUntilProven();
    search.look(null, nowMillis, collections);
    assertThat(probes.inserted).isFalse();
    assertThat(search.view().growing()).isFalse();
    assertThat(names()).containsExactly("GET /item");
    look();
    assertThat(probes.insertions).isEqualTo(1);
  }

  @Test
  void theProbesComeOutOnceThereAreEnoughSamples() {
    look();
    allocate("GET /item", 250, true);
    nowMillis += 2000;
    collectUntilProven();
    assertThat(probes.inserted).isFalse();
    assertThat(search.view().growing()).isTrue();
  }

  @Test
  void largeArraysThatMayBeDeadTakeAFixedShareOfTheHeapAndKeepTheirWeight() {
    Samples samples = new Samples(this::origin, name -> false, 256 * MB);
    for (int round = 0; round < 2; round++) {
      for (int i = 0; i < 50; i++) {
        kept.add(new Object());
        samples.accept(kept.get(kept.size() - 1), MB);
      }
      for (int i = 0; i < 2; i++) {
        samples.review(0, 0);
        System.gc();
      }
      assertThat(samples.leftBehind(0)).hasSize(4 * (round + 1));
    }
    assertThat(samples.leftBehind(0).stream().mapToLong(Sample::weightBytes).sum())
        .isEqualTo(54 * MB);
  }
}
