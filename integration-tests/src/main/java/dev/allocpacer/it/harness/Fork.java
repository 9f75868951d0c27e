package dev.allocpacer.it.harness;

import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Describes a JVM to start. Flags and agents keep the order in which they are added.
 *
 * <pre>{@code
 * Outcome outcome =
 *     Fork.on(jdk).gc(Gc.ZGC).heap("256m").agentWithReport("limit=1MB/s").main(App.class).run();
 * outcome.succeeded().report().at("/pacing/waits").asLong();
 * }</pre>
 */
public final class Fork {
  /**
   * The build sets this for tests: most forks are so short that C2 would take more processor time
   * than it saves. Benchmarks run without it.
   */
  private static final boolean C1_ONLY = Boolean.getBoolean("forks.c1Only");

  private static final String STOP_AT_C1 = "-XX:TieredStopAtLevel=1";

  private final Jdk jdk;
  private final Path folder;
  private final List<String> flags = new ArrayList<>();
  private final List<Path> classPath = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private List<String> program = List.of();
  private boolean usesClassPath;
  private Path agentJar = Build.agentJar();
  private Duration timeout = Child.DEFAULT_TIMEOUT;

  private Fork(Jdk jdk, Path folder) {
    this.jdk = jdk;
    this.folder = folder;
    if (C1_ONLY) {
      flags.add(STOP_AT_C1);
    }
  }

  /** The JVM works in a new folder, which also takes its output. */
  public static Fork on(Jdk jdk) {
    return on(jdk, Build.newFolder("jdk" + jdk.version()));
  }

  public static Fork on(Jdk jdk, Path folder) {
    return new Fork(jdk, folder.toAbsolutePath());
  }

  public Path folder() {
    return folder;
  }

  public Fork gc(Gc gc) {
    return flags(gc.flags(jdk));
  }

  /** Sets both the initial and the maximum heap, such as {@code 640m}. */
  public Fork heap(String size) {
    return flags("-Xms" + size, "-Xmx" + size);
  }

  public Fork flags(String... more) {
    return flags(List.of(more));
  }

  public Fork flags(List<String> more) {
    flags.addAll(more);
    return this;
  }

  /** Gives the JVM both of its compilers, as it has by default outside the tests. */
  public Fork withC2() {
    flags.remove(STOP_AT_C1);
    return this;
  }

  public Fork property(String name, Object value) {
    return flags("-D" + name + "=" + value);
  }

  public Fork env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Makes later calls of {@link #agent} and {@link #cli} use another copy of the jar. */
  public Fork agentJar(Path jar) {
    agentJar = jar.toAbsolutePath();
    return this;
  }

  /** Adds the agent with these {@code key=value} options and no others. */
  public Fork agent(String... options) {
    String arguments = options.length == 0 ? "" : "=" + String.join(",", options);
    return flags("-javaagent:" + agentJar + arguments);
  }

  /** Adds the agent, and has it write the report that {@link Outcome#report} reads. */
  public Fork agentWithReport(String... options) {
    List<String> all = new ArrayList<>(List.of(options));
    all.add("report=" + Outcome.REPORT);
    return agent(all.toArray(String[]::new));
  }

  /** Writes the log that {@link Outcome#gcLog} reads, with any more tags, as {@code gc+stats}. */
  public Fork gcLog(String... moreSelectors) {
    List<String> selectors = new ArrayList<>(List.of("gc", "gc+phases"));
    selectors.addAll(List.of(moreSelectors));
    return flags(
        "-Xlog:%s:file=%s:timemillis,tags:filecount=0"
            .formatted(String.join(",", selectors), Outcome.GC_LOG));
  }

  /** Adds dependencies of this module to the class path; see {@link Build#libraries}. */
  public Fork libraries(String... globs) {
    classPath.addAll(Build.libraries(globs));
    return this;
  }

  public Fork classPath(Path... entries) {
    classPath.addAll(List.of(entries));
    return this;
  }

  /** The JVM is killed this long after its start. */
  public Fork timeout(Duration limit) {
    timeout = limit;
    return this;
  }

  public Fork main(Class<?> mainClass, String... arguments) {
    return main(mainClass.getName(), arguments);
  }

  /** Runs a class with this module's classes, its tests' and the Pacing API on the class path. */
  public Fork main(String mainClass, String... arguments) {
    launch(List.of(mainClass), arguments);
    usesClassPath = true;
    return this;
  }

  /** Runs {@code java -jar allocpacer.jar}. */
  public Fork cli(String... arguments) {
    return launch(List.of("-jar", agentJar.toString()), arguments);
  }

  /** Ends the command line with these words, such as {@code -m app/app.Main}. No class path. */
  public Fork launch(String... words) {
    return launch(List.of(), words);
  }

  private Fork launch(List<String> first, String... rest) {
    program = new ArrayList<>(first);
    program.addAll(List.of(rest));
    usesClassPath = false;
    return this;
  }

  /** Starts the JVM. Use the result in try-with-resources. */
  public Child start() {
    List<String> command = new ArrayList<>(List.of(jdk.tool("java").toString()));
    command.addAll(flags);
    if (usesClassPath) {
      List<Path> entries = new ArrayList<>(classPath);
      entries.add(Build.target().resolve("classes"));
      entries.add(Build.target().resolve("test-classes"));
      entries.add(Build.library("allocpacer-bootstrap"));
      command.add("-cp");
      command.add(
          entries.stream().map(Path::toString).collect(Collectors.joining(File.pathSeparator)));
    }
    command.addAll(program);
    return Child.start(command, folder, environment, timeout);
  }

  /** Runs the JVM to its end, and throws if it had to be killed. */
  public Outcome run() {
    try (Child child = start()) {
      return child.await();
    }
  }
}
