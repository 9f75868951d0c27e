package dev.allocpacer.it.workload.incident;

import static dev.allocpacer.it.workload.FieldWork.KB;
import static dev.allocpacer.it.workload.FieldWork.liveData;
import static dev.allocpacer.it.workload.FieldWork.named;
import static dev.allocpacer.it.workload.FieldWork.sleepMillis;

import dev.allocpacer.it.workload.FieldPattern;
import dev.allocpacer.it.workload.FieldWork;
import dev.allocpacer.it.workload.Node;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** A selector reads into pooled direct buffers faster than storage frees them. Counts entries. */
@SuppressWarnings("UnusedVariable") // Live data is there only to be kept.
final class SocketReads implements FieldPattern {
  private static final int ENTRY_BYTES = 64 * KB;
  private static final int CHUNK_BYTES = 4096 * KB;

  private final Node[] live = liveData(40);
  private final Queue<ByteBuffer> pool = new ConcurrentLinkedQueue<>();
  private final ExecutorService storage = Executors.newSingleThreadExecutor(named("storage"));
  private final Selector selector = Selector.open();
  private final FieldWork work;
  private final SocketChannel producer;

  /** The entry that the selector's thread is filling. */
  private @Nullable ByteBuffer entry;

  SocketReads(FieldWork work) throws IOException {
    this.work = work;
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      producer = SocketChannel.open(server.getLocalAddress());
      server.accept().configureBlocking(false).register(selector, SelectionKey.OP_READ);
    }
  }

  @Override
  public void start() {
    ByteBuffer message = ByteBuffer.allocateDirect(2 * ENTRY_BYTES);
    work.every("producer", Duration.ofMillis(1), () -> producer.write(message.clear()));
    work.loop("io-loop", 1, this::select);
  }

  private void select() throws IOException {
    selector.select(100);
    for (SelectionKey key : selector.selectedKeys()) {
      if (entry == null) {
        entry = borrow();
      }
      ((SocketChannel) key.channel()).read(entry);
      if (!entry.hasRemaining()) {
        ByteBuffer full = entry;
        entry = null;
        storage.execute(() -> store(full));
      }
    }
    selector.selectedKeys().clear();
  }

  private ByteBuffer borrow() {
    if (pool.isEmpty()) {
      ByteBuffer chunk = ByteBuffer.allocateDirect(CHUNK_BYTES);
      for (int at = 0; at < CHUNK_BYTES; at += ENTRY_BYTES) {
        pool.add(chunk.slice(at, ENTRY_BYTES));
      }
    }
    return pool.remove();
  }

  private void store(ByteBuffer full) {
    sleepMillis(1);
    pool.add(full.clear());
    work.countOperation();
  }
}
