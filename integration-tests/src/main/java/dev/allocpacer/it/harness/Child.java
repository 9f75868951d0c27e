package dev.allocpacer.it.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** A running process. It is ended by {@link #close}, by its time limit or by this JVM's exit. */
public final class Child implements AutoCloseable {
  /** Long enough that only a hang reaches it, even on a busy machine. */
  static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(4);

  private static final Duration DUMP_TIMEOUT = Duration.ofSeconds(30);
  private static final Duration POLL = Duration.ofMillis(20);
  private static final Set<Child> RUNNING = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(() -> RUNNING.forEach(Child::close)));
  }

  private final Process process;
  private final List<String> command;
  private final Path folder;
  private volatile boolean timedOut;

  private Child(Process process, List<String> command, Path folder) {
    this.process = process;
    this.command = command;
    this.folder = folder;
  }

  /** Starts any program, in a new folder. */
  public static Child start(String... command) {
    return start(List.of(command), Build.newFolder("tool"), Map.of(), DEFAULT_TIMEOUT);
  }

  /** Starts a program without the variables that would add flags or agent options to a JVM. */
  public static Child start(
      List<String> command, Path folder, Map<String, String> environment, Duration timeout) {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(folder.resolve("stdout.txt").toFile())
            .redirectError(folder.resolve("stderr.txt").toFile());
    builder
        .environment()
        .keySet()
        .removeIf(name -> name.matches("ALLOCPACER_.*|.*JAVA_(TOOL_)?OPTIONS"));
    builder.environment().putAll(environment);
    try {
      Files.createDirectories(folder);
      Files.write(folder.resolve("command.txt"), command);
      Child child = new Child(builder.start(), command, folder);
      child.limitTo(timeout);
      return child;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs any program to its end. */
  public static Outcome run(String... command) {
    try (Child child = start(command)) {
      return child.await();
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void limitTo(Duration timeout) {
    RUNNING.add(this);
    process
        .onExit()
        .orTimeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
        .whenCompleteAsync(
            (ended, late) -> {
              if (late != null) {
                timedOut = true;
                dumpThreads();
                close();
              }
              RUNNING.remove(this);
            },
            ending -> new Thread(ending, "end of " + pid()).start());
  }

  /** Leaves the stacks of a JVM that hangs in {@code threads.txt}, if it still answers. */
  private void dumpThreads() {
    Path java = Path.of(command.get(0));
    if (!java.endsWith("bin/java")) {
      return;
    }
    try {
      Process jcmd =
          new ProcessBuilder(java.resolveSibling("jcmd").toString(), "" + pid(), "Thread.print")
              .redirectErrorStream(true)
              .redirectOutput(folder.resolve("threads.txt").toFile())
              .start();
      jcmd.onExit().completeOnTimeout(jcmd, DUMP_TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
      jcmd.destroyForcibly();
    } catch (IOException noJcmd) {
      // A runtime image has no tools. The time limit holds all the same.
    }
  }

  public long pid() {
    return process.pid();
  }

  public Path folder() {
    return folder;
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Returns the output so far. */
  public String stdout() {
    return read("stdout.txt");
  }

  public String stderr() {
    return read("stderr.txt");
  }

  /** Returns the GC log so far, which is empty until the JVM has created it. */
  public GcLog gcLog() {
    Path file = folder.resolve(Outcome.GC_LOG);
    return Files.exists(file) ? GcLog.read(file) : GcLog.parse("");
  }

  /** Writes a line to the process's standard input. */
  public void send(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(StandardCharsets.UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for a whole line of stdout that begins so, and returns the rest of it. */
  public String awaitLine(String prefix) {
    return awaitValue(
        "a line that begins with " + prefix, () -> linesAfter(prefix).stream().findFirst());
  }

  /** Returns the rest of each whole line of stdout so far that begins so. */
  public List<String> linesAfter(String prefix) {
    String text = stdout();
    return text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()))
        .toList();
  }

  /** Polls until the condition holds, and throws if the process ends first. */
  public void awaitThat(String what, BooleanSupplier condition) {
    awaitValue(what, () -> Optional.of(what).filter(unused -> condition.getAsBoolean()));
  }

  private <T> T awaitValue(String what, Supplier<Optional<T>> probe) {
    while (true) {
      boolean wasAlive = process.isAlive();
      Optional<T> value = probe.get();
      if (value.isPresent()) {
        return value.get();
      }
      if (!wasAlive) {
        String end = timedOut ? "timed out" : "ended";
        throw new IllegalStateException(end + " before " + what + ": " + outcome());
      }
      LockSupport.parkNanos(POLL.toNanos());
    }
  }

  /** Waits for the end, and throws if the time limit brought it. */
  public Outcome await() {
    process.onExit().join();
    if (timedOut) {
      throw new IllegalStateException("timed out: " + outcome());
    }
    return outcome();
  }

  /** Sends SIGTERM and waits for the end. */
  public Outcome terminate() {
    process.toHandle().destroy();
    return await();
  }

  /** Sends SIGTERM, and SIGKILL if the process has not ended in this time. */
  public Outcome terminate(Duration grace) {
    process.toHandle().destroy();
    process.onExit().completeOnTimeout(process, grace.toMillis(), TimeUnit.MILLISECONDS).join();
    return kill();
  }

  /** Sends SIGKILL and waits for the end. */
  public Outcome kill() {
    close();
    return outcome();
  }

  @Override
  public void close() {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
      process.onExit().join();
    }
  }

  private Outcome outcome() {
    return new Outcome(command, folder, process.exitValue(), stdout(), stderr());
  }

  /** Unlike {@code readString}, this accepts a character that is only half written. */
  private String read(String file) {
    try {
      return new String(Files.readAllBytes(folder.resolve(file)), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
