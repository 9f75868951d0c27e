package dev.allocpacer.state;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.UserPrincipal;
import org.jspecify.annotations.Nullable;

/**
 * The writer of one JVM's state file. It keeps the current file open, which lets the command line
 * find it among the process's descriptors whatever its folder. Nothing is mapped, so nobody can
 * harm the JVM by truncating the file.
 */
public final class StateFile {
  private final StateFolder folder;
  private final long pid;
  private final Path path;

  /** Keeps counts from going to a descriptor that was closed, and may be another file's by now. */
  private final Object closing = new Object();

  private volatile @Nullable RandomAccessFile current;
  private volatile StateFormat.@Nullable CountsWriter counts;

  public StateFile(Path folder, long pid, long startEpochMillis) {
    this.folder = new StateFolder(folder.toAbsolutePath().normalize());
    this.pid = pid;
    this.path = this.folder.fileOf(pid, startEpochMillis);
  }

  public Path path() {
    return path;
  }

  /** Replaces the file. After a failure the one before it is intact. */
  public void publish(String report) throws IOException {
    // A cleaner of temporary files may have removed the folder, and anybody may have made it anew.
    if (current == null || !isOurs()) {
      prepareFolder();
    }
    RandomAccessFile next = AtomicFiles.replace(path, StateFormat.encode(report));
    close();
    current = next;
    counts = new StateFormat.CountsWriter(next);
  }

  /**
   * Adds {@link LaterCounts} to the published report, without allocating. One other thread may call
   * this at any time.
   */
  public void addCounts(long millis, long pausedMillis, long fullCollections) throws IOException {
    synchronized (closing) {
      StateFormat.CountsWriter writer = counts;
      if (writer != null) {
        writer.write(millis, pausedMillis, fullCollections);
      }
    }
  }

  public void delete() throws IOException {
    if (current != null) {
      close();
      Files.deleteIfExists(path);
    }
  }

  private void close() throws IOException {
    synchronized (closing) {
      RandomAccessFile open = current;
      counts = null;
      current = null;
      if (open != null) {
        open.close();
      }
    }
  }

  private boolean isOurs() {
    try {
      return !Files.isSymbolicLink(folder.path()) && ownerOf(path).equals(ownerOf(folder.path()));
    } catch (IOException gone) {
      return false;
    }
  }

  private void prepareFolder() throws IOException {
    Path place = folder.path();
    if (Files.isSymbolicLink(place)) {
      throw new FileSystemException(place.toString(), null, "it is a link");
    }
    Files.createDirectories(place, AtomicFiles.permissions(place, "rwx------"));
    // A container's user may have no name, so a file of our own tells who we are.
    Path probe = AtomicFiles.sibling(path, ".draft");
    AtomicFiles.create(probe, new byte[0]).close();
    try {
      UserPrincipal owner = ownerOf(place);
      if (AtomicFiles.isPosix(place) && !owner.equals(ownerOf(probe))) {
        throw new FileSystemException(place.toString(), null, "it belongs to " + owner.getName());
      }
    } finally {
      AtomicFiles.discard(probe);
    }
    folder.prune(pid);
  }

  private static UserPrincipal ownerOf(Path file) throws IOException {
    return Files.getOwner(file, LinkOption.NOFOLLOW_LINKS);
  }
}
