package dev.allocpacer.cli;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A process that is known to be a JVM which we may talk to. Finding that out sends no signal. */
record JvmProcess(long pid) {
  /** Throws a failure that says what is wrong with the process and what to do. */
  static JvmProcess require(long pid) {
    if (!isAlive(pid)) {
      throw new CommandFailure("no process has pid " + pid + "; the list command shows the JVMs");
    }
    if (Proc.isAvailable()) {
      requireOnLinux(new Proc(pid));
    } else if (!AttachApi.listed().containsKey(pid)) {
      throw isOurs(pid) ? notAJvm(pid) : notOurs(pid);
    }
    return new JvmProcess(pid);
  }

  static boolean isAlive(long pid) {
    return Proc.isAvailable() ? new Proc(pid).isAlive() : ProcessHandle.of(pid).isPresent();
  }

  boolean isYoungerThan(Duration limit) {
    return ProcessHandle.of(pid)
        .flatMap(process -> process.info().startInstant())
        .filter(start -> Duration.between(start, Instant.now()).abs().compareTo(limit) < 0)
        .isPresent();
  }

  static Optional<String> userOf(long pid) {
    return ProcessHandle.of(pid).flatMap(process -> process.info().user());
  }

  private static void requireOnLinux(Proc process) {
    long pid = process.pid();
    String leader = process.status("Tgid");
    if (!leader.equals(Long.toString(pid))) {
      throw new CommandFailure(pid + " is a thread; give the pid of its process, " + leader);
    }
    try {
      if (!process.runsHotSpot()) {
        throw notAJvm(pid);
      }
    } catch (IOException forbidden) {
      // A JVM with file capabilities hides its mappings even from its own user.
      if (!AttachApi.listed().containsKey(pid)) {
        throw notOurs(pid);
      }
    }
  }

  private static boolean isOurs(long pid) {
    return userOf(pid).equals(userOf(ProcessHandle.current().pid()));
  }

  private static CommandFailure notAJvm(long pid) {
    return new CommandFailure(
        "process " + pid + " is not a JVM (HotSpot); the list command shows the JVMs");
  }

  private static CommandFailure notOurs(long pid) {
    String user = userOf(pid).orElse("USER");
    return new CommandFailure(
        "process %d belongs to another user; run this command as that user: sudo -u %s java -jar ..."
            .formatted(pid, user));
  }
}
