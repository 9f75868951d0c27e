package dev.allocpacer.it.pacing;

import dev.allocpacer.it.safety.InAgentsJvm;
import dev.allocpacer.it.workload.VirtualThreads;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.KeyStore;
import java.text.DecimalFormat;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * Runs the JDK's channels, TLS, zip, charsets, formatting and concurrent collections on many
 * threads at once, and prints a digest of each one's results. No schedule of threads changes them.
 */
public final class SameResults {
  private static final int THREADS = 6;
  private static final char[] PASSWORD = "changeit".toCharArray();
  private static volatile Object sink;

  private interface Exercise {
    byte[] run(int thread, int round) throws Exception;
  }

  private SameResults() {}

  /** Takes {@code virtual} or {@code platform}, and a key store. */
  public static void main(String[] args) throws Exception {
    InAgentsJvm.awaitAgent();
    ThreadFactory factory = args[0].equals("virtual") ? VirtualThreads.factory() : Thread::new;
    SSLContext tls = context(new File(args[1]));
    Map<Integer, Long> counts = new ConcurrentHashMap<>();
    Map<String, Integer> sorted = new ConcurrentSkipListMap<>();
    print(factory, "gather", 40, SameResults::gather);
    print(factory, "file", 10, SameResults::file);
    print(factory, "tls", 1, (thread, round) -> overTls(tls, thread));
    print(factory, "zip", 10, SameResults::zip);
    print(factory, "charsets", 20, SameResults::recode);
    print(factory, "format", 60, SameResults::format);
    print(factory, "concurrent", 20, (thread, round) -> fill(counts, sorted, thread, round));
    System.out.println(
        "maps " + new TreeMap<>(counts).toString().hashCode() + " " + sorted.hashCode());
  }

  private static void print(ThreadFactory factory, String name, int rounds, Exercise exercise)
      throws Exception {
    List<FutureTask<Long>> tasks = new ArrayList<>();
    for (int i = 0; i < THREADS; i++) {
      int thread = i;
      FutureTask<Long> task =
          new FutureTask<>(
              () -> {
                CRC32 digest = new CRC32();
                for (int round = 0; round < rounds; round++) {
                  digest.update(exercise.run(thread, round));
                  Thread.yield();
                }
                return digest.getValue();
              });
      tasks.add(task);
      Thread runner = factory.newThread(task);
      runner.setName("limited-" + i);
      runner.start();
    }
    StringBuilder line = new StringBuilder(name);
    for (FutureTask<Long> task : tasks) {
      line.append(' ').append(task.get());
    }
    System.out.println(line);
  }

  private static byte[] bytes(int thread, int length) {
    byte[] bytes = new byte[length];
    Arrays.fill(bytes, (byte) (thread + 1));
    return bytes;
  }

  /** Each message is larger than any before, so the channel allocates a buffer in mid-write. */
  private static byte[] gather(int thread, int round) throws IOException {
    try (ServerSocketChannel server =
            ServerSocketChannel.open()
                .bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        SocketChannel out = SocketChannel.open(server.getLocalAddress());
        SocketChannel in = server.accept()) {
      ByteBuffer[] parts = {
        ByteBuffer.wrap(bytes(thread, 2048)),
        ByteBuffer.wrap(bytes(thread, 1000 + 16 * (THREADS * round + thread)))
      };
      ByteBuffer received = ByteBuffer.allocate(parts[0].remaining() + parts[1].remaining());
      for (int again = 0; again < 8; again++) {
        parts[0].clear();
        parts[1].clear();
        while (parts[1].hasRemaining()) {
          sink = new ByteBuffer[] {parts[0].duplicate()};
          out.write(parts);
        }
        for (received.clear(); received.hasRemaining(); ) {
          in.read(received);
        }
        if (Arrays.mismatch(received.array(), bytes(thread, received.capacity())) >= 0) {
          break;
        }
      }
      return received.array();
    }
  }

  private static byte[] file(int thread, int round) throws IOException {
    Path path = Path.of("data-" + thread);
    try (FileChannel channel =
        FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      channel.write(
          new ByteBuffer[] {
            ByteBuffer.wrap(bytes(thread, 100)), ByteBuffer.wrap(bytes(round, 3000 * (round + 1)))
          });
    }
    return Files.readAllBytes(path);
  }

  private static SSLContext context(File store) throws Exception {
    KeyStore keys = KeyStore.getInstance(store, PASSWORD);
    KeyManagerFactory ours = KeyManagerFactory.getInstance("SunX509");
    ours.init(keys, PASSWORD);
    TrustManagerFactory trusted = TrustManagerFactory.getInstance("SunX509");
    trusted.init(keys);
    SSLContext context = SSLContext.getInstance("TLS");
    context.init(ours.getKeyManagers(), trusted.getTrustManagers(), null);
    return context;
  }

  private static byte[] overTls(SSLContext tls, int thread) throws Exception {
    try (ServerSocket server =
            tls.getServerSocketFactory()
                .createServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Socket client =
            tls.getSocketFactory().createSocket(server.getInetAddress(), server.getLocalPort());
        Socket accepted = server.accept()) {
      FutureTask<byte[]> reader =
          new FutureTask<>(() -> accepted.getInputStream().readNBytes(200_000));
      new Thread(reader, "limited-reader").start();
      client.getOutputStream().write(bytes(thread, 200_000));
      return reader.get();
    }
  }

  private static byte[] zip(int thread, int round) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
      out.write(text(thread, round).getBytes(StandardCharsets.UTF_8));
    }
    return new GZIPInputStream(new ByteArrayInputStream(packed.toByteArray())).readAllBytes();
  }

  private static String text(int thread, int round) {
    return ("\u20ac\u3042 " + thread + " " + round).repeat(1000);
  }

  private static byte[] recode(int thread, int round) {
    Charset charset =
        List.of(StandardCharsets.UTF_16, StandardCharsets.UTF_8, StandardCharsets.ISO_8859_1)
            .get(round % 3);
    return charset
        .decode(charset.encode(text(thread, round)))
        .toString()
        .getBytes(StandardCharsets.UTF_16LE);
  }

  private static byte[] format(int thread, int round) {
    double number = Math.PI * (thread + 1) * Math.pow(7, round % 20);
    String text =
        String.format(Locale.GERMANY, "%,.3f %e %s", number, number, number)
            + new DecimalFormat("#,##0.00").format(number)
            + BigDecimal.valueOf(number).pow(9)
            + DateTimeFormatter.ISO_INSTANT.format(Instant.ofEpochSecond(86_400L * round * thread));
    return text.getBytes(StandardCharsets.UTF_8);
  }

  private static byte[] fill(
      Map<Integer, Long> counts, Map<String, Integer> sorted, int thread, int round) {
    Queue<Integer> queue = new ConcurrentLinkedQueue<>();
    for (int i = 0; i < 100; i++) {
      counts.merge(1000 * round + i, 1000L + thread, Long::sum);
      sorted.put(thread + "-" + round + "-" + i, i);
      queue.add(1000 + i);
    }
    return queue.toString().getBytes(StandardCharsets.UTF_8);
  }
}
