package dev.allocpacer.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class MailboxTest {
  @TempDir Path folder;
  private Mailbox mailbox;

  @BeforeEach
  void createStateFile() throws IOException {
    mailbox = new Mailbox(Files.createFile(folder.resolve("a.state")));
  }

  @Test
  void aSenderLearnsAtOnceThatTheAgentWasDetached() throws Exception {
    Request request = Request.of(Request.SET, "mode=pace");
    FutureTask<Reply> sender =
        new FutureTask<>(() -> mailbox.send(request, Duration.ofHours(1), () -> true));
    new Thread(sender).start();
    while (Files.notExists(folder.resolve("a.state.request"))) {
      Thread.sleep(1);
    }

    Files.delete(folder.resolve("a.state"));

    assertThatThrownBy(sender::get).hasMessageContaining("detached, and nothing was changed");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void sendersAtTheSameTimeEachGetTheirOwnReplyAndLeaveNothingBehind() throws Exception {
    List<FutureTask<Reply>> senders = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      Request request = Request.of(Request.SET, "protect=a b" + i);
      senders.add(new FutureTask<>(() -> mailbox.send(request, Duration.ofMinutes(1), () -> true)));
      new Thread(senders.get(i)).start();
    }
    while (!senders.stream().allMatch(FutureTask::isDone)) {
      Request taken = mailbox.take();
      if (taken != null) {
        mailbox.answer(taken, new Reply(2, List.of(taken.arguments(), ""), "{\n\n}"));
      }
      Thread.sleep(1);
    }
    for (int i = 0; i < 5; i++) {
      assertThat(senders.get(i).get())
          .isEqualTo(new Reply(2, List.of("protect=a b" + i, ""), "{\n\n}"));
    }
    assertThat(folder.toFile().list()).containsExactly("a.state");
  }

  @Test
  void aRequestThatTimedOutIsNotCarriedOutLater() throws IOException {
    assertThatThrownBy(
            () -> mailbox.send(Request.of(Request.DETACH, ""), Duration.ZERO, () -> true))
        .isInstanceOf(TimeoutException.class)
        .hasMessage("nothing was changed");
    assertThat(mailbox.take()).isNull();
  }

  @Test
  void aSenderStopsWaitingWhenTheProcessHasEnded() {
    Request request = Request.of(Request.DETACH, "");
    assertThatThrownBy(() -> mailbox.send(request, Duration.ofHours(1), () -> false))
        .hasMessage("it has ended");
  }

  @Test
  void aLinkOrAnyOtherTextInTheSlotIsThrownAway() throws IOException {
    Path slot = folder.resolve("a.state.request");
    Path real = Files.writeString(folder.resolve("real"), Request.of(Request.DETACH, "").encode());
    Files.createSymbolicLink(slot, real);
    assertThat(mailbox.take()).isNull();
    Files.writeString(slot, "@request ../up detach ");
    assertThat(mailbox.take()).isNull();
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("a.state", "real");
  }
}
