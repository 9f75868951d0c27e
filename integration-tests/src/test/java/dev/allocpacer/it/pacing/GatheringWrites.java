package dev.allocpacer.it.pacing;

import dev.allocpacer.it.safety.InAgentsJvm;
import dev.allocpacer.it.workload.VirtualThreads;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Virtual threads that each send a header and a growing body over a loopback connection of their
 * own. Prints how many messages arrived, and how many of those held another connection's bytes.
 */
public final class GatheringWrites {
  static final int MESSAGES = 5000;

  private static final int CONNECTIONS = 50;
  private static final int MAX_BODY_BYTES = 60_000;
  private static final AtomicLong messages = new AtomicLong();
  private static final AtomicLong wrong = new AtomicLong();
  private static final AtomicInteger bodyBytes = new AtomicInteger(1000);

  private GatheringWrites() {}

  public static void main(String[] args) throws Exception {
    InAgentsJvm.awaitAgent();
    ServerSocketChannel server =
        ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    List<FutureTask<Void>> senders = new ArrayList<>();
    for (int i = 0; i < CONNECTIONS; i++) {
      byte mark = (byte) (i + 1);
      SocketChannel out = SocketChannel.open(server.getLocalAddress());
      SocketChannel in = server.accept();
      senders.add(new FutureTask<>(() -> send(out, in, mark)));
      Thread thread = VirtualThreads.factory().newThread(senders.get(i));
      thread.setName("conn-" + i);
      thread.start();
    }
    for (FutureTask<Void> sender : senders) {
      sender.get();
    }
    System.out.printf("{\"messages\":%s,\"wrong\":%s}%n", messages, wrong);
  }

  private static Void send(SocketChannel out, SocketChannel in, byte mark) throws IOException {
    out.setOption(StandardSocketOptions.TCP_NODELAY, true);
    in.configureBlocking(false);
    ByteBuffer[] parts = {ByteBuffer.allocate(2048), ByteBuffer.allocate(MAX_BODY_BYTES)};
    ByteBuffer received = ByteBuffer.allocateDirect(1 << 17);
    Arrays.fill(parts[0].array(), mark);
    Arrays.fill(parts[1].array(), mark);
    for (int message = 0; message < MESSAGES / CONNECTIONS; message++) {
      parts[0].clear();
      parts[1].clear().limit(Math.min(MAX_BODY_BYTES, bodyBytes.incrementAndGet()));
      out.write(parts);
      boolean foreign = false;
      for (int i = in.read(received.clear()) - 1; i >= 0; i--) {
        foreign |= received.get(i) != mark;
      }
      messages.incrementAndGet();
      wrong.addAndGet(foreign ? 1 : 0);
      Thread.yield();
    }
    return null;
  }
}
