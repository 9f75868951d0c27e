package dev.allocpacer.state;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Writes a file under another name and then renames it, so that a reader never sees half. */
final class AtomicFiles {
  static final String OWNER_ONLY = "rw-------";

  private AtomicFiles() {}

  /** Replaces a file in our own folder with an owner-only one, and returns that still open. */
  static RandomAccessFile replace(Path file, byte[] content) throws IOException {
    Path draft = sibling(file, ".draft");
    create(draft, new byte[0]).close();
    RandomAccessFile open = null;
    try {
      // Unlike NIO, this needs no direct memory, of which the application may have left none.
      open = new RandomAccessFile(draft.toFile(), "rw");
      open.write(content);
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      return open;
    } catch (Throwable e) {
      if (open != null) {
        open.close();
      }
      discard(draft);
      throw e;
    }
  }

  /** Creates an owner-only file anew, so that no link in its place is followed. */
  static SeekableByteChannel create(Path draft, byte[] content) throws IOException {
    discard(draft);
    SeekableByteChannel channel =
        Files.newByteChannel(
            draft,
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
            permissions(draft, OWNER_ONLY));
    try {
      ByteBuffer bytes = ByteBuffer.wrap(content);
      while (bytes.hasRemaining()) {
        channel.write(bytes);
      }
      return channel;
    } catch (Throwable e) {
      channel.close();
      discard(draft);
      throw e;
    }
  }

  static Path sibling(Path file, String suffix) {
    return file.resolveSibling(file.getFileName() + suffix);
  }

  /** Deletes a file if it can. One that stays is pruned later. */
  static boolean discard(Path file) {
    return file.toFile().delete();
  }

  static boolean isPosix(Path path) {
    return path.getFileSystem().supportedFileAttributeViews().contains("posix");
  }

  static FileAttribute<?>[] permissions(Path path, String bits) {
    return isPosix(path)
        ? new FileAttribute<?>[] {
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(bits))
        }
        : new FileAttribute<?>[0];
  }
}
