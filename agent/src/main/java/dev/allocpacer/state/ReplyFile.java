package dev.allocpacer.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.UserPrincipal;
import org.jspecify.annotations.Nullable;

/**
 * Carries the reply to a load of the jar, beside the attach API's socket. The other way, reading
 * the JVM's properties, has it set up its time zones and locales, which a full heap would leave
 * broken for the application. The sender makes and removes the file.
 */
public final class ReplyFile implements AutoCloseable {
  /** The launcher has this too. */
  private static final String PREFIX = "/tmp/.allocpacer-reply-";

  private final Request request;
  private final Path file;

  /** Takes the root folder as that JVM sees it. If no file can be made, it holds no reply. */
  public ReplyFile(Request request, Path root, Path ownedByTheJvm) {
    this.request = request;
    this.file = Path.of(root.toString(), PREFIX + request.id());
    try {
      AtomicFiles.create(file, new byte[0]).close();
      UserPrincipal owner = Files.getOwner(ownedByTheJvm);
      Files.getFileAttributeView(file, PosixFileAttributeView.class, NOFOLLOW_LINKS)
          .setOwner(owner);
    } catch (IOException unusable) {
      close();
    }
  }

  /** Returns false if the sender made no such file, or the disk is full. */
  public static boolean answer(Request request, String encodedReply) {
    File file = new File(PREFIX.concat(request.id()));
    if (!file.isFile()) {
      return false;
    }
    try (OutputStream out = new FileOutputStream(file)) {
      out.write(encodedReply.getBytes(UTF_8));
      return true;
    } catch (IOException unusable) {
      file.delete();
      return false;
    }
  }

  public @Nullable Reply read() {
    try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
      return Reply.decode(request, new String(in.readAllBytes(), UTF_8));
    } catch (IOException absent) {
      return null;
    }
  }

  @Override
  public void close() {
    AtomicFiles.discard(file);
  }
}
