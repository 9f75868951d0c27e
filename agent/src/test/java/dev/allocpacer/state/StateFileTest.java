package dev.allocpacer.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class StateFileTest {
  /** Above the largest pid that Linux and macOS hand out. */
  private static final long DEAD_PID = 5_000_000;

  @TempDir Path root;

  @Test
  void theFileAndItsFolderAreTheOwnersAloneAndTheFileGoesWhenDeleted() throws IOException {
    Path folder = root.resolve("a/b");
    StateFile file = new StateFile(folder, 7, 1);
    file.publish("first");
    file.publish("second");

    assertThat(folder.toFile().list()).containsExactly("allocpacer-7-1.state");
    assertThat(StateFormat.decode(Files.readAllBytes(file.path()))).isEqualTo("second");
    assertThat(permissions(folder)).isEqualTo("rwx------");
    assertThat(permissions(file.path())).isEqualTo("rw-------");
    file.delete();
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void laterCountsLeaveTheReportWholeAndLastUntilTheNextOne() throws IOException {
    StateFile file = new StateFile(root, 7, 1);
    file.publish("first");
    file.addCounts(1000, 900, 5);
    file.addCounts(31_000, 29_000, 193);

    byte[] bytes = Files.readAllBytes(file.path());
    assertThat(StateFormat.decode(bytes)).isEqualTo("first");
    assertThat(StateFormat.laterCounts(bytes)).isEqualTo(new LaterCounts(31_000, 29_000, 193));

    bytes[bytes.length - 9] ^= 1;
    assertThat(StateFormat.decode(bytes)).isEqualTo("first");
    assertThat(StateFormat.laterCounts(bytes)).as("half overwritten").isNull();

    file.publish("second");
    assertThat(StateFormat.laterCounts(Files.readAllBytes(file.path()))).isNull();
    file.delete();
  }

  @Test
  void aFolderThatIsALinkIsRefused() throws IOException {
    Path real = Files.createDirectory(root.resolve("real"));
    Path link = Files.createSymbolicLink(root.resolve("link"), real);
    assertThatIOException()
        .isThrownBy(() -> new StateFile(link, 7, 1).publish("x"))
        .withMessageContaining("it is a link");
    assertThat(real).isEmptyDirectory();
  }

  @Test
  void aFolderOfAnotherUsersIsRefused() throws IOException {
    Path folder = Files.createDirectory(root.resolve("theirs"));
    try {
      Files.setAttribute(folder, "unix:uid", 12_345);
    } catch (IOException notRoot) {
      abort("only root can give a folder away");
    }
    assertThatIOException()
        .isThrownBy(() -> new StateFile(folder, 7, 1).publish("x"))
        .withMessageContaining("it belongs to");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aFolderThatACleanerRemovedComesBack() throws IOException {
    StateFile file = new StateFile(root.resolve("a"), 7, 1);
    file.publish("first");
    Files.delete(file.path());
    Files.delete(root.resolve("a"));
    file.publish("second");
    assertThat(file.path()).content().endsWith("second");
    file.delete();
  }

  @Test
  void aStartKeepsLiveFilesForeignFilesAndOnlyTheNewestFiveDeadOnes() throws IOException {
    long now = System.currentTimeMillis();
    for (int age = 0; age < 9; age++) {
      // Half of them are earlier starts in a container, which had our pid.
      Path dead =
          root.resolve("allocpacer-" + (age % 2 == 0 ? DEAD_PID : 1) + "-" + age + ".state");
      Files.setLastModifiedTime(Files.createFile(dead), FileTime.fromMillis(now - age * 2000L));
    }
    String live = "allocpacer-" + ProcessHandle.current().pid() + "-50.state";
    Files.setLastModifiedTime(
        Files.createFile(root.resolve(live)), FileTime.fromMillis(now - 50_000));
    Files.createFile(root.resolve("allocpacer-" + DEAD_PID + "-0.state.draft"));
    Files.createFile(root.resolve("notes.state"));

    StateFile file = new StateFile(root, 1, 99);
    file.publish("x");
    file.delete();

    assertThat(root.toFile().list())
        .containsExactlyInAnyOrder(
            live,
            "notes.state",
            "allocpacer-5000000-0.state",
            "allocpacer-1-1.state",
            "allocpacer-5000000-2.state",
            "allocpacer-1-3.state",
            "allocpacer-5000000-4.state");
  }

  private static String permissions(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
