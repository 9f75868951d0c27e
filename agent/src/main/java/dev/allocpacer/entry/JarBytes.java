package dev.allocpacer.entry;

import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of the jar, in an open file. It uses {@code java.io}, which needs no direct memory, is
 * not closed by an interrupt, and loads no library that reads the application's properties.
 */
final class JarBytes implements Closeable {
  private static final int COPY_BUFFER_BYTES = 64 << 10;

  private final RandomAccessFile file;

  private JarBytes(RandomAccessFile file) {
    this.file = file;
  }

  /** Reads the jar where it is. That outlasts its deletion, but not its being overwritten. */
  static JarBytes inPlace(File jar) throws IOException {
    return new JarBytes(new RandomAccessFile(jar, "r"));
  }

  /**
   * Reads a copy that has no name, so that nobody can overwrite it and nothing is left behind. If
   * the folder does not take one, this reads the jar in place.
   */
  static JarBytes copied(File jar, File folder) throws IOException {
    JarBytes original = inPlace(jar);
    RandomAccessFile copy = namelessFile(folder);
    if (copy == null) {
      return original;
    }
    try {
      byte[] buffer = new byte[COPY_BUFFER_BYTES];
      for (int got; (got = original.file.read(buffer)) > 0; ) {
        copy.write(buffer, 0, got);
      }
    } catch (IOException diskFull) {
      copy.close();
      return original;
    }
    original.close();
    return new JarBytes(copy);
  }

  /** {@code createTempFile} would set up the security providers before the application has. */
  private static @Nullable RandomAccessFile namelessFile(File folder) {
    File name = new File(folder, ".allocpacer-".concat(Long.toHexString(System.nanoTime())));
    try {
      if (!name.createNewFile()) {
        return null;
      }
      RandomAccessFile open = new RandomAccessFile(name, "rw");
      if (name.delete()) {
        return open;
      }
      // Windows deletes no open file, and for the same reason keeps the jar from being replaced.
      open.close();
      name.delete();
      return null;
    } catch (IOException | SecurityException unwritable) {
      return null;
    }
  }

  long length() throws IOException {
    return file.length();
  }

  synchronized byte[] read(long offset, int length) throws IOException {
    byte[] bytes = new byte[length];
    file.seek(offset);
    file.readFully(bytes);
    return bytes;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
