package dev.allocpacer.entry;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@DisabledOnOs(OS.WINDOWS)
class HiddenEntriesTest {
  private static final String NAME = "a/B.class";

  @TempDir Path folder;
  @TempDir File temporary;

  @Test
  void aCopyOutlastsTheJarsOverwritingAndDeletionAndHasNoName() throws IOException {
    try (JarBytes jar = JarBytes.copied(writeJar("first"), temporary)) {
      HiddenEntries entries = new HiddenEntries(jar);

      Files.delete(writeJar("other").toPath());

      assertThat(entries.read(NAME)).asString(ISO_8859_1).isEqualTo("first");
      assertThat(entries.read("visible")).isNull();
      assertThat(temporary).isEmptyDirectory();
    }
  }

  @Test
  void withoutAFolderForTheCopyADeletedJarIsStillRead() throws IOException {
    File file = writeJar("first");
    try (JarBytes jar = JarBytes.copied(file, new File(temporary, "absent"))) {
      HiddenEntries entries = new HiddenEntries(jar);

      Files.delete(file.toPath());

      assertThat(entries.read(NAME)).asString(ISO_8859_1).isEqualTo("first");
    }
  }

  @Test
  void aJarOverwrittenInPlaceNeverYieldsTheOtherJarsBytes() throws IOException {
    File file = writeJar("first");
    try (JarBytes jar = JarBytes.inPlace(file)) {
      HiddenEntries entries = new HiddenEntries(jar);

      writeJar("other");
      assertThatThrownBy(() -> entries.read(NAME)).hasRootCauseMessage("wrong checksum");
      Files.writeString(file.toPath(), "half");
      assertThatThrownBy(() -> entries.read(NAME)).hasMessageContaining("overwritten");
      assertThatThrownBy(() -> new HiddenEntries(jar)).isInstanceOf(ZipException.class);
    }
  }

  @Test
  void eachOfManyFilesIsFoundByItsOwnNameAlone() throws IOException {
    int files = 10_000;
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
      for (int i = 0; i < files; i++) {
        zip.putNextEntry(new ZipEntry("hidden/" + i + ".data"));
        zip.write(Integer.toString(i).getBytes(ISO_8859_1));
      }
    }
    Path file = Files.write(folder.resolve("many.jar"), bytes.toByteArray());
    try (JarBytes jar = JarBytes.inPlace(file.toFile())) {
      HiddenEntries entries = new HiddenEntries(jar);

      for (int i = 0; i < files; i++) {
        assertThat(entries.read("" + i)).asString(ISO_8859_1).isEqualTo("" + i);
        assertThat(entries.has("" + (files + i))).isFalse();
      }
    }
  }

  /** Contents of one length give jars of one layout. */
  private File writeJar(String content) throws IOException {
    Path file = folder.resolve("agent.jar");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      zip.setLevel(Deflater.NO_COMPRESSION);
      zip.putNextEntry(new ZipEntry("visible"));
      zip.putNextEntry(new ZipEntry("hidden/" + NAME + ".data"));
      zip.write(content.getBytes(ISO_8859_1));
    }
    return file.toFile();
  }
}
