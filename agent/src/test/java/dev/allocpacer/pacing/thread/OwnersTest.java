package dev.allocpacer.pacing.thread;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.pacing.queue.Kinds;
import dev.allocpacer.pacing.task.Task;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class OwnersTest {
  private static final int POOL = 7;
  private static final long SECOND = 1_000_000_000;

  private final Owners owners = new Owners(0);
  private final SharedTask request = new SharedTask(new Task(), null, null, 0);

  @Test
  void workBelongsToItsRequestUntilItBeginsOrTheRequestEnds() {
    Object begun = new Object();
    Object late = new Object();
    owners.put(begun, request, POOL, 0);
    owners.put(late, request, POOL, 0);

    assertThat(owners.take(begun).owner()).isSameAs(request);
    assertThat(owners.find(begun)).isNull();
    assertThat(owners.find(late)).isNotNull();
    request.close();
    assertThat(owners.find(late)).isNull();
  }

  @Test
  void ofAMillionPiecesThatNeverBeginOnlyTheLatestAreRemembered() {
    List<Object> pieces = new ArrayList<>();
    for (int i = 0; i < 1_000_000; i++) {
      pieces.add(new Object());
      owners.put(pieces.get(i), request, POOL, i);
    }

    assertThat(pieces.stream().filter(piece -> owners.find(piece) != null).count())
        .isBetween(1L, 5000L);
    assertThat(pieces.subList(999_900, 1_000_000)).allMatch(piece -> owners.find(piece) != null);
  }

  @Test
  void cancelledWorkIsNotKeptAlive() {
    WeakReference<Object> work = handOverNewWork();

    System.gc();

    assertThat(work.get()).isNull();
  }

  private WeakReference<Object> handOverNewWork() {
    Object work = new Object();
    owners.put(work, request, POOL, 0);
    return new WeakReference<>(work);
  }

  @Test
  void aPoolIsWantedWhileALightRequestsWorkStandsInIt() {
    Object work = new Object();
    owners.put(work, request, POOL, 0);

    assertThat(owners.isWanted(POOL, new Kinds(), 0)).isFalse();
    assertThat(owners.isWanted(POOL, new Kinds(), SECOND)).isTrue();
    assertThat(owners.isWanted(POOL + 1, new Kinds(), SECOND)).isFalse();
    owners.take(work);
    assertThat(owners.isWanted(POOL, new Kinds(), 2 * SECOND)).isFalse();
  }
}
