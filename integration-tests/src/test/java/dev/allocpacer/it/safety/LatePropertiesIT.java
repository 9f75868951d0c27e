package dev.allocpacer.it.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Gc;
import dev.allocpacer.it.harness.Jdk;
import dev.allocpacer.it.harness.Outcome;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TimeZone;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.locks.LockSupport;
import java.util.jar.Attributes;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.logging.LogManager;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The JDK reads many system properties only once, and {@code main} may yet set any of them. */
class LatePropertiesIT {
  private static final String READ = "read ";

  /** Read afresh by each reader, or read for every agent, or a debugging aid of the JDK's own. */
  private static final String HARMLESS =
      String.join(
          "|",
          "java\\.(specification\\.version|vm\\.name|io\\.tmpdir|home)|user\\.(name|dir|home|timezone)",
          "java\\.class\\.path|sun\\.java\\.command",
          "sun\\.(jnu\\.encoding|arch\\..*|nio\\.fs\\..*|misc\\.JarIndex.*)|java\\.nio\\.file\\.spi.*",
          "jdk\\.(util\\.(jar|zip)|jar|image|proxy)\\..*|(jfr|jmx)\\..*|.*debug|jdk\\.tra(ce|ck).*");

  /** What the agent cannot avoid settling. The page on safety lists these. */
  private static final String SETTLED =
      String.join(
          "|",
          "java\\.security\\.properties|jdk\\.includeInExceptions|jdk\\.io\\.permissions.*",
          "jdk\\.lang\\.Process\\.launchMechanism");

  /** An agent ahead of ours, which notes who first reads each property before {@code main}. */
  public static final class Witness extends Properties {
    private static final long serialVersionUID = 1;
    private static final Map<String, Throwable> READERS = new ConcurrentHashMap<>();

    public static void premain(String unused) {
      Witness witness = new Witness();
      witness.putAll(System.getProperties());
      System.setProperties(witness);
    }

    @Override
    public String getProperty(String key) {
      READERS.putIfAbsent(key, new Throwable());
      return super.getProperty(key);
    }
  }

  /** Takes its time to reach {@code main}, so that the agent has done all it does before that. */
  static final class SetsProperties {
    public static final class OwnLogs extends LogManager {}

    static {
      while (!InAgentsJvm.hasThread("allocpacer-micrometer")) {
        LockSupport.parkNanos(10_000_000);
      }
      LockSupport.parkNanos(700_000_000);
    }

    public static void main(String[] args) throws IOException {
      System.setProperty("user.timezone", "Asia/Tokyo");
      System.setProperty("java.net.preferIPv4Stack", "true");
      System.setProperty("java.util.concurrent.ForkJoinPool.common.parallelism", "7");
      System.setProperty("java.util.logging.manager", OwnLogs.class.getName());
      Map.copyOf(Witness.READERS)
          .forEach(
              (key, reader) -> {
                System.out.println(READ + key);
                System.err.println(key + " " + List.of(reader.getStackTrace()));
              });
      System.out.println("zone " + TimeZone.getDefault().getID());
      System.out.println("parallelism " + ForkJoinPool.getCommonPoolParallelism());
      System.out.println("logs " + LogManager.getLogManager().getClass().getSimpleName());
      try {
        ServerSocketChannel.open(StandardProtocolFamily.INET6).close();
      } catch (UnsupportedOperationException off) {
        System.out.println("IPv6 off");
      }
    }
  }

  static Stream<Arguments> options() {
    return Jdk.all().stream()
        .flatMap(
            jdk ->
                Stream.of("limit=batch:20MB/s,prometheus=0,jmx=true", "phases=detailed")
                    .map(options -> Arguments.of(jdk, options)));
  }

  @ParameterizedTest
  @MethodSource("options")
  void whatMainSetsOnItsFirstLinesCounts(Jdk jdk, String options) throws IOException {
    // The JDK sorts when it announces its first collection, so none may come before main.
    Fork fork = Fork.on(jdk).gc(Gc.G1).heap("512m").flags("-Xmn256m");
    fork.flags("-javaagent:" + witnessJar(fork.folder())).agentWithReport(options);

    Outcome outcome = fork.main(SetsProperties.class).run().succeeded();

    String allowed = HARMLESS + "|" + SETTLED;
    assertThat(outcome.stdout().lines())
        .contains("zone Asia/Tokyo", "parallelism 7", "logs OwnLogs", "IPv6 off");
    assertThat(outcome.stdout().lines().filter(line -> line.startsWith(READ)))
        .as("see their readers in %s", outcome.folder())
        .isNotEmpty()
        .allMatch(line -> line.substring(READ.length()).matches(allowed));
  }

  private static Path witnessJar(Path folder) throws IOException {
    Manifest manifest = new Manifest();
    manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
    manifest.getMainAttributes().putValue("Premain-Class", Witness.class.getName());
    Path jar = folder.resolve("witness.jar");
    new JarOutputStream(Files.newOutputStream(jar), manifest).close();
    return jar;
  }
}
