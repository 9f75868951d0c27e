package dev.allocpacer.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.allocpacer.state.ReplyFile;
import dev.allocpacer.state.Request;
import dev.allocpacer.state.StateFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** What Linux tells of one process, without disturbing it. */
record Proc(long pid) {
  private static final long SIGQUIT_BIT = 1 << 2;

  static boolean isAvailable() {
    return Files.isReadable(Path.of("/proc/self/status"));
  }

  /** Returns one field of the status file, or empty if there is no such field or process. */
  String status(String field) {
    try (Stream<String> lines = Files.lines(file("status"), ISO_8859_1)) {
      return lines
          .filter(line -> line.startsWith(field + ":"))
          .map(line -> line.substring(field.length() + 1).strip())
          .findFirst()
          .orElse("");
    } catch (IOException | UncheckedIOException gone) {
      return "";
    }
  }

  /** A process that was killed stays listed until its parent collects it. */
  boolean isAlive() {
    String state = status("State");
    return !state.isEmpty() && !state.startsWith("Z") && !state.startsWith("X");
  }

  /** Throws if we may not look, which means that the process is not ours. */
  boolean runsHotSpot() throws IOException {
    try (Stream<String> mappings = Files.lines(file("maps"), ISO_8859_1)) {
      return mappings.anyMatch(line -> line.contains("/libjvm.so"));
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
  }

  /** The attach API wakes a JVM with SIGQUIT, which kills one that does not handle it. */
  boolean survivesAttach() {
    String caught = status("SigCgt");
    return (!caught.isEmpty() && (Long.parseUnsignedLong(caught, 16) & SIGQUIT_BIT) != 0)
        || hasAttachSocket();
  }

  boolean hasAttachSocket() {
    return Files.exists(reach(Path.of("/tmp/.java_pid" + innermostPid())));
  }

  /** Returns the pid that the process itself sees, which inside a container may be another. */
  long innermostPid() {
    String[] nested = status("NSpid").split("\\s+", -1);
    return nested[0].isEmpty() ? pid : Long.parseLong(nested[nested.length - 1]);
  }

  /** Returns a path by which we reach what this process, perhaps in a container, calls so. */
  Path reach(Path itsPath) {
    Path throughRoot = Path.of(file("root").toString(), itsPath.toString());
    try {
      return Files.isSameFile(throughRoot, itsPath) ? itsPath : throughRoot;
    } catch (IOException notSharedWithUs) {
      return throughRoot;
    }
  }

  ReplyFile replyFile(Request request) {
    return new ReplyFile(request, file("root"), file(""));
  }

  /** Finds the state file that the agent keeps open. */
  Optional<Path> openStateFile() {
    try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(file("fd"))) {
      for (Path descriptor : descriptors) {
        Optional<Path> target = targetOf(descriptor).filter(StateFolder::isStateFile);
        if (target.isPresent()) {
          return target.map(this::reach).filter(Files::exists);
        }
      }
      return Optional.empty();
    } catch (IOException | DirectoryIteratorException goneOrNotOurs) {
      return Optional.empty();
    }
  }

  private static Optional<Path> targetOf(Path descriptor) {
    try {
      // While the file is being replaced, the one that is still open shows as deleted.
      String target = Files.readSymbolicLink(descriptor).toString();
      return Optional.of(Path.of(target.replaceFirst(" \\(deleted\\)$", "")));
    } catch (IOException | InvalidPathException closedOrUnnameable) {
      return Optional.empty();
    }
  }

  private Path file(String name) {
    return Path.of("/proc", Long.toString(pid), name);
  }
}
