package dev.allocpacer.it.cost;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Jdk;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A JMH run that begins an iteration only when told to. The machine's speed drifts by a fifth
 * within a minute, so only JVMs that take short turns can be told apart to within 2 %.
 */
final class JmhFork implements AutoCloseable {
  static final String PORT_PROPERTY = "turns.port";
  static final long TURN_MILLIS = 100;

  final Side side;
  private final ServerSocket server;
  private final Child child;

  /** Carries a byte to the program to begin a turn, and one back when it is ready for the next. */
  private @Nullable Socket turns;

  JmhFork(Setup setup, Jdk jdk, Side side, String program, int warmUpTurns, int measuredTurns) {
    this.side = side;
    try {
      server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
      server.setSoTimeout((int) TURN_MILLIS);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<String> flags = new ArrayList<>(setup.flags(side));
    flags.add("-D" + PORT_PROPERTY + "=" + server.getLocalPort());
    String quoted = flags.stream().map(flag -> '"' + flag + '"').collect(Collectors.joining(" "));
    List<String> arguments =
        new ArrayList<>(List.of("Programs\\." + program + "$", "-jvmArgs", quoted));
    arguments.addAll(List.of("-w", TURN_MILLIS + "ms", "-wi", "" + warmUpTurns));
    arguments.addAll(List.of("-r", TURN_MILLIS + "ms", "-i", "" + measuredTurns));
    arguments.addAll(List.of("-f 1 -foe true -rf json -rff result.json".split(" ")));
    child =
        setup
            .fork(jdk)
            .flags("-XX:TieredStopAtLevel=1", "-Djmh.ignoreLock=true")
            .libraries(
                Build.JETTY_H2_JACKSON, "{jmh-core,jopt-simple,commons-math3,jspecify,picocli}")
            .main("org.openjdk.jmh.Main", arguments.toArray(String[]::new))
            .start();
  }

  /** Returns when the program waits for its first turn, or has failed. */
  void awaitReady() {
    while (turns == null && child.isAlive()) {
      try {
        Socket accepted = server.accept();
        turns = accepted;
        accepted.getInputStream().read();
      } catch (SocketTimeoutException notYet) {
        // Looks again whether the program is alive.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  void takeTurn() {
    try {
      if (turns != null) {
        turns.getOutputStream().write(0);
        turns.getInputStream().read();
      }
    } catch (IOException programFailed) {
      // Its outcome tells why.
    }
  }

  /** Returns the time for an operation in each measured turn, and throws if the program failed. */
  Sample microsByTurn() {
    Sample times = new Sample();
    try {
      new ObjectMapper()
          .readTree(child.await().succeeded().folder().resolve("result.json").toFile())
          .requiredAt("/0/primaryMetric/rawData/0")
          .forEach(time -> times.add(time.asDouble()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return times;
  }

  @Override
  public void close() {
    child.close();
    try (server) {
      if (turns != null) {
        turns.close();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
