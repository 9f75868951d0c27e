package dev.allocpacer.it.cost;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.monitoring.runtime.instrumentation.AllocationRecorder;
import dev.allocpacer.it.harness.Build;
import dev.allocpacer.it.safety.InAgentsJvm;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

/** Four real programs, and the three loops in which a hook's cost shows most. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
public class Programs {
  private static final int LOOP = 10_000;

  public record Item(String name, int quantity, double price, List<String> tags) {}

  public record Order(long id, String customer, List<Item> items) {}

  record Point(long x, long y) {
    Point next(int step) {
      return new Point(x * 31 + y, step);
    }
  }

  /** In a class of its own, so that only the peer's side loads the peer's classes. */
  static final class CountingSampler {
    static long bytes;

    static void add() {
      AllocationRecorder.addSampler((count, type, object, size) -> bytes += size);
    }
  }

  @State(Scope.Thread)
  public static class Json {
    final ObjectMapper mapper = new ObjectMapper();
  }

  @State(Scope.Thread)
  public static class Database {
    Queries queries;

    @Setup
    public void open() throws SQLException {
      queries = new Queries();
    }
  }

  /** The source tree is this project's harness. */
  @State(Scope.Thread)
  public static class Sources {
    final List<String> arguments = new ArrayList<>(List.of("-proc:none", "-d", "classes"));

    @Setup
    public void find() throws IOException {
      Path tree = Build.target().resolve("../src/main/java/dev/allocpacer/it/harness");
      try (Stream<Path> files = Files.list(tree)) {
        files.map(Path::toString).sorted().forEach(arguments::add);
      }
    }
  }

  private final Order order =
      new Order(
          1,
          "customer",
          IntStream.range(0, 50)
              .mapToObj(i -> new Item("item-" + i, i, i * 1.25, List.of("a" + i % 7, "b" + i % 3)))
              .toList());
  private final Object[] ring = new Object[1024];
  private long seed = 1;
  private Socket turns;

  @Setup
  public void awaitAgent() {
    InAgentsJvm.awaitAgent();
    if (Boolean.getBoolean("sampler")) {
      CountingSampler.add();
    }
  }

  /** Tells the command that this JVM is ready, and waits while the other sides take their turns. */
  @Setup(Level.Iteration)
  public void awaitTurn() throws IOException {
    Integer port = Integer.getInteger(JmhFork.PORT_PROPERTY);
    if (port != null) {
      turns = turns != null ? turns : new Socket(InetAddress.getLoopbackAddress(), port);
      turns.getOutputStream().write(0);
      if (turns.getInputStream().read() < 0) {
        throw new EOFException("the command has ended");
      }
    }
  }

  @Benchmark
  public Order jackson(Json json) throws IOException {
    return json.mapper.readValue(json.mapper.writeValueAsString(order), Order.class);
  }

  @Benchmark
  public long h2(Database database) throws SQLException {
    return database.queries.next();
  }

  @Benchmark
  public Object streams() {
    return order.items().stream()
        .filter(item -> item.quantity() % 5 != 0)
        .flatMap(item -> item.tags().stream().map(tag -> tag + ":" + item.quantity() / 10))
        .sorted()
        .collect(Collectors.groupingBy(key -> key.substring(0, 2), Collectors.counting()));
  }

  @Benchmark
  public void javac(Sources sources) {
    String[] arguments = sources.arguments.toArray(String[]::new);
    if (ToolProvider.getSystemJavaCompiler().run(null, null, null, arguments) != 0) {
      throw new IllegalStateException("the sources do not compile");
    }
  }

  @Benchmark
  public long eliminated() {
    long sum = seed;
    for (int i = 0; i < LOOP; i++) {
      Point point = new Point(sum, i);
      sum = point.x() * 31 + point.y();
    }
    seed = sum;
    return sum;
  }

  /** C2 eliminates these too, but only after inlining, which the rewriter cannot foresee. */
  @Benchmark
  public long returned() {
    long sum = seed;
    for (int i = 0; i < LOOP; i++) {
      sum = new Point(sum, i).next(i).x();
    }
    seed = sum;
    return sum;
  }

  @Benchmark
  public void bare() {
    for (int i = 0; i < LOOP; i++) {
      ring[i & (ring.length - 1)] = new Point(i, i);
    }
  }
}
