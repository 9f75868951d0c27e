package dev.allocpacer.it.workload;

import static dev.allocpacer.it.workload.FieldWork.KB;
import static dev.allocpacer.it.workload.FieldWork.liveData;
import static dev.allocpacer.it.workload.FieldWork.random;
import static dev.allocpacer.it.workload.FieldWork.replaceEntries;
import static dev.allocpacer.it.workload.FieldWork.sleepMillis;
import static dev.allocpacer.it.workload.FieldWork.threads;
import static dev.allocpacer.it.workload.Shared.MB;

import java.io.ByteArrayOutputStream;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.MemoryUsage;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/** What each {@link FieldCase} does. */
@SuppressWarnings("UnusedVariable") // Live data is there only to be kept.
final class FieldPatterns {
  private FieldPatterns() {}

  static FieldPattern load(FieldCase chosen, FieldWork work) {
    return switch (chosen) {
      case EQUAL_ALLOCATORS -> new EqualAllocators(work);
      case HUMONGOUS_BURSTS -> new HumongousBursts(work);
      case BREAKER -> new Breaker(work);
      case UPLOADS -> new Uploads(work);
      case BACKLOG -> new Backlog(work);
      case GC_LOCKER -> new GcLocker(work);
      case DIRECT -> new Direct(work);
    };
  }

  private static final class EqualAllocators implements FieldPattern {
    private final FieldWork work;
    private final Node[] live = liveData(32);
    private final int arrayBytes = Integer.getInteger("arrayKb", 64) * KB;

    EqualAllocators(FieldWork work) {
      this.work = work;
    }

    @Override
    public void start() {
      work.loop("worker", threads(2), this::allocate);
    }

    private void allocate() {
      work.keep(new byte[arrayBytes]);
      work.countOperation();
    }
  }

  private static final class HumongousBursts implements FieldPattern {
    private final FieldWork work;
    private final Node[] live = liveData(230);

    HumongousBursts(FieldWork work) {
      this.work = work;
    }

    @Override
    public void start() {
      work.loop("steady", 1, this::updateLiveData);
      work.loop("burst", threads(1), this::burst);
    }

    private void updateLiveData() {
      replaceEntries(live, 64);
      sleepMillis(5);
    }

    private void burst() {
      for (int i = 0; i < 150; i++) {
        work.keep(new byte[2 * MB + random(4 * MB)]);
        work.countOperation();
      }
      sleepMillis(700);
    }
  }

  private static final class Breaker implements FieldPattern {
    private final FieldWork work;
    private final Node[] live = liveData(250);
    private final MemoryMXBean memory = ManagementFactory.getMemoryMXBean();

    Breaker(FieldWork work) {
      this.work = work;
    }

    @Override
    public void start() {
      work.keepPoolBusy("bulk", threads(2), this::bulk);
    }

    @Override
    public boolean admitsRequest() {
      MemoryUsage heap = memory.getHeapMemoryUsage();
      return heap.getUsed() < 0.95 * heap.getMax();
    }

    private void bulk() {
      if (admitsRequest()) {
        work.keep(new byte[MB + random(4 * MB)]);
        replaceEntries(live, 16);
        work.countOperation();
      }
      sleepMillis(8);
    }
  }

  private static final class Uploads implements FieldPattern {
    private final FieldWork work;
    private final Node[] live = liveData(100);
    private final byte[] chunk = new byte[256 * KB];

    Uploads(FieldWork work) {
      this.work = work;
    }

    @Override
    public void start() {
      work.keepPoolBusy("upload", threads(12), this::upload);
    }

    private void upload() {
      ByteArrayOutputStream buffer = new ByteArrayOutputStream();
      for (int chunks = 80 + random(40); chunks > 0; chunks--) {
        buffer.write(chunk, 0, chunk.length);
        sleepMillis(2);
      }
      byte[] body = buffer.toByteArray();
      try {
        sleepMillis(150);
      } finally {
        Reference.reachabilityFence(body);
      }
      work.countOperation();
    }
  }

  private static final class Backlog implements FieldPattern {
    private final FieldWork work;
    private final ExecutorService consumers =
        Executors.newFixedThreadPool(2, FieldWork.named("consumer"));
    private Node @Nullable [] live = liveData(60);

    Backlog(FieldWork work) {
      this.work = work;
    }

    @Override
    public void start() {
      work.endAtFirstError(this);
      work.loop("producer", 1, this::produce);
    }

    @Override
    public int warmupSeconds() {
      return 0;
    }

    @Override
    public void release() {
      live = null;
    }

    private void produce() {
      byte[][] message = new byte[256][];
      Arrays.setAll(message, i -> new byte[KB]);
      consumers.execute(() -> consume(message));
      sleepMillis(1);
    }

    private void consume(byte[][] message) {
      sleepMillis(40);
      work.keep(message[0].clone());
      work.countOperation();
    }
  }

  private static final class GcLocker implements FieldPattern {
    private static final int PAGE_BYTES = 256 * KB;

    private final FieldWork work;
    private final Node[] live = liveData(20);
    private final byte[] compressed = compressedPage();
    private final AtomicReferenceArray<SoftReference<byte[]>> pages =
        new AtomicReferenceArray<>(8192);
    private final AtomicInteger next = new AtomicInteger();

    GcLocker(FieldWork work) {
      this.work = work;
    }

    @Override
    public void start() {
      work.keepPoolBusy("page-reader", threads(32), this::readPage);
    }

    private void readPage() {
      byte[] page = new byte[PAGE_BYTES];
      Inflater inflater = new Inflater();
      try {
        inflater.setInput(compressed);
        inflater.inflate(page);
      } catch (DataFormatException e) {
        throw new IllegalStateException(e);
      } finally {
        inflater.end();
      }
      pages.set(next.getAndIncrement() % pages.length(), new SoftReference<>(page));
      work.countOperation();
    }

    private static byte[] compressedPage() {
      byte[] page = new byte[PAGE_BYTES];
      for (int i = 0; i < page.length; i++) {
        page[i] = (byte) random(4);
      }
      Deflater deflater = new Deflater();
      deflater.setInput(page);
      deflater.finish();
      byte[] output = new byte[PAGE_BYTES];
      int length = deflater.deflate(output);
      deflater.end();
      return Arrays.copyOf(output, length);
    }
  }

  private static final class Direct implements FieldPattern {
    private final FieldWork work;
    private final Node[] live = liveData(150);
    private final byte[] data = new byte[64 * KB];

    Direct(FieldWork work) {
      this.work = work;
    }

    @Override
    public void start() {
      work.keepPoolBusy("stream", threads(2), this::stream);
    }

    private void stream() {
      ByteBuffer input = ByteBuffer.allocateDirect(data.length).put(data).flip();
      work.keep(ByteBuffer.allocateDirect(data.length + 12 * KB).put(input));
      work.countOperation();
      sleepMillis(1);
    }
  }
}
