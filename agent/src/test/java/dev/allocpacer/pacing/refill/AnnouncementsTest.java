package dev.allocpacer.pacing.refill;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.pacing.signal.Entrance;
import dev.allocpacer.pacing.task.Task;
import dev.allocpacer.pacing.task.TaskKinds;
import org.junit.jupiter.api.Test;

class AnnouncementsTest {
  private static final long HEAP = 1 << 28;

  @Test
  void aRequestThatIsHeavyBeforeItHasARouteTeachesThatRoutesKind() {
    Announcements announcements = new Announcements(new Entrance(() -> {}), HEAP);
    int export = TaskKinds.keyOfRoute("GET /export", null);
    Task first = new Task();
    first.begin(0, TaskKinds.keyOfRoute("GET /", "/export"), true, null);
    announcements.askForAnswer(first);
    announcements.rename(first, export);
    announcements.ending(first, HEAP / 2);

    Task second = new Task();
    second.begin(0, export, true, null);
    assertThat(announcements.began(second)).isTrue();
  }

  @Test
  void aJobThatWasHeavyBeforeItsRequestShowsWhatThatRequestsRouteNeeds() {
    Announcements announcements = new Announcements(new Entrance(() -> {}), HEAP);
    int export = TaskKinds.keyOfRoute("GET /export", null);
    Task job = new Task();
    job.begin(0, 7, true, null);
    announcements.askForAnswer(job);
    Task request = new Task();
    request.begin(0, 8, true, job);

    announcements.rename(request, export);

    assertThat(job.servedKind()).isEqualTo(export);
    request.end(HEAP / 2);
    job.restart(HEAP / 2);
    assertThat(job.servedKind()).isEqualTo(7);
  }
}
