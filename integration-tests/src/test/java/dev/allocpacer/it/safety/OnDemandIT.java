package dev.allocpacer.it.safety;

import static dev.allocpacer.it.safety.Verdicts.assertDoneAndPaced;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Classes are rewritten when a heavy thread needs it, and the JVM's own log says which. */
class OnDemandIT {
  private static final String LOG = "-Xlog:redefine+class+load:file=redefined.log:none";

  @ParameterizedTest
  @MethodSource("dev.allocpacer.it.harness.Jdk#all")
  void anAttachRewritesWhatHeavyThreadsRunAndADetachRestoresOnlyThat(Jdk jdk) throws IOException {
    try (Child jvm =
        Fork.on(jdk).withC2().heap("256m").flags(LOG).main(UnhookedHogs.class).start()) {
      jvm.awaitLine("ready");
      command(jdk, "attach", "" + jvm.pid(), "limit=hog-*:10MB/s", "state-dir=state");
      int hogs = jdk.version() >= 21 ? 3 : 2;
      jvm.awaitThat("every hog's wait", () -> jvm.linesAfter("waits ").size() == hogs);
      jvm.send("attached");
      assertThat(jvm.awaitLine("attached ")).isEqualTo("rowBytes");
      command(jdk, "detach", "" + jvm.pid());
      jvm.send("detached");
      assertThat(jvm.awaitLine("detached ")).isEqualTo("rowBytes");
      jvm.send("exit");
      List<String> redefined = redefined(jvm.await().succeeded());
      String program = UnhookedHogs.class.getName();
      assertThat(new HashSet<>(redefined))
          .hasSizeLessThan(40)
          .contains("java.lang.String", program + "$Small")
          .doesNotContain(program + "$Bystander");
      assertThat(redefined).filteredOn((program + "$Export")::equals).hasSize(2);
    }
  }

  /** Fills its heap but for 3 MB, allocates where there is no hook, and then lets the rest go. */
  static final class TightAtFirst {
    @SuppressWarnings("JdkObsolete")
    public static void main(String[] args) throws InterruptedException {
      InAgentsJvm.awaitAgent();
      List<Object> list = new LinkedList<>();
      Thread hog = new Thread(() -> addAndClear(list), "hog");
      hog.setDaemon(true);
      List<byte[]> live = new ArrayList<>(10_000);
      System.gc();
      Runtime heap = Runtime.getRuntime();
      for (long n = (heap.freeMemory() - (4 << 20)) / 8192; n > 0; n--) {
        live.add(new byte[8192 - 16]);
      }
      hog.start();
      Thread.sleep(1000);
      long logged = Path.of("redefined.log").toFile().length();
      live.clear();
      System.gc();
      UnhookedHogs.awaitWait(hog);
      System.out.println("{\"loggedWhileTight\":" + logged + "}");
    }

    private static void addAndClear(List<Object> list) {
      while (true) {
        list.add(list);
        list.clear();
      }
    }
  }

  @ParameterizedTest
  @MethodSource("dev.allocpacer.it.harness.Jdk#all")
  void rewritingIsPutOffWhileTheHeapIsTight(Jdk jdk) throws IOException {
    Outcome outcome =
        Fork.on(jdk)
            .gc(Gc.G1)
            .heap("64m")
            .flags(LOG, "-XX:+ExitOnOutOfMemoryError")
            .agent("limit=hog:20MB/s", "report=none", "steer-gc=false")
            .main(TightAtFirst.class)
            .run()
            .succeeded();
    String log = Files.readString(outcome.folder().resolve("redefined.log"));
    assertThat(log.indexOf("java.util.LinkedList,"))
        .isGreaterThan(outcome.jsonLine().get("loggedWhileTight").asInt());
  }

  /** Allocates in one frame, which no later rewriting could reach. */
  static final class LoopsAtOnce {
    static volatile Object sink;

    public static void main(String[] args) {
      InAgentsJvm.awaitAgent();
      for (int i = 0; i < InAgentsJvm.CHURN_ARRAYS; i++) {
        sink = new byte[InAgentsJvm.CHURN_ARRAY_BYTES];
      }
      System.out.println("done");
    }
  }

  @Test
  void aLoopInAClassFromTheAotCacheIsPaced() throws IOException {
    Jdk jdk = Jdk.newest();
    assumeTrue(jdk.version() >= 25, "needs the AOT cache");
    Path folder = Build.newFolder("aot");
    String main = LoopsAtOnce.class.getName();
    String[] program = {"-cp", jarOf(main, folder), main};
    Fork.on(jdk, folder)
        .flags("-XX:AOTCacheOutput=app.aot", "--add-modules=java.instrument")
        .launch(program)
        .run()
        .succeeded();
    assertDoneAndPaced(
        Fork.on(jdk, folder)
            .flags("-XX:AOTCache=app.aot", "-XX:AOTMode=on")
            .agentWithReport("limit=main:" + InAgentsJvm.LOW_RATE)
            .launch(program)
            .run());
  }

  @Test
  void aLoopInAClassFromASharedArchiveIsPaced() throws IOException {
    Jdk jdk = Jdk.oldest();
    Path folder = Build.newFolder("cds");
    String main = LoopsAtOnce.class.getName();
    String[] program = {"-cp", jarOf(main, folder), main};
    Fork.on(jdk, folder)
        .flags("-XX:ArchiveClassesAtExit=app.jsa")
        .launch(program)
        .run()
        .succeeded();
    assertDoneAndPaced(
        Fork.on(jdk, folder)
            .flags("-XX:SharedArchiveFile=app.jsa", "-Xshare:on")
            .agentWithReport("limit=main:" + InAgentsJvm.LOW_RATE)
            .launch(program)
            .run());
  }

  private static String jarOf(String className, Path folder) throws IOException {
    Path jar = folder.resolve("app.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar))) {
      for (String name : List.of(className, InAgentsJvm.class.getName())) {
        String file = name.replace('.', '/') + ".class";
        out.putNextEntry(new JarEntry(file));
        Files.copy(Build.target().resolve("test-classes").resolve(file), out);
      }
    }
    return jar.toString();
  }

  private static void command(Jdk jdk, String... words) {
    Fork.on(jdk).cli(words).run().succeeded();
  }

  private static List<String> redefined(Outcome outcome) throws IOException {
    return Files.readAllLines(outcome.folder().resolve("redefined.log")).stream()
        .filter(line -> line.startsWith("redefined name="))
        .map(line -> line.substring(line.indexOf('=') + 1, line.indexOf(',')))
        .toList();
  }
}
