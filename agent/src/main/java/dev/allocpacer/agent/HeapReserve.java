package dev.allocpacer.agent;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/**
 * A little heap, set aside so that a JVM that dies of a full heap has room for its report.
 *
 * <p>With no room at all the JVM cannot even start its shutdown hooks, so the reserve must be free
 * before then. This class therefore stands in front of the main thread's handler of uncaught
 * exceptions, to which it passes each one unchanged.
 */
final class HeapReserve implements Thread.UncaughtExceptionHandler {
  /** Frees a few of G1's smallest regions, or one of ZGC's pages. */
  private static final long MAX_BYTES = 3 << 20;

  /** Small enough that no collector gives a piece a region or a page of its own. */
  private static final int PIECE_BYTES = 16 << 10;

  /** A leak would swallow the reserve, so a dying {@code main} gets its turn first. */
  private static final long FULL_FOR_NANOS = 10_000_000_000L;

  private final Thread first = Thread.currentThread();
  private final Thread.UncaughtExceptionHandler next = first.getUncaughtExceptionHandler();
  private final long bytes = Math.min(MAX_BYTES, Runtime.getRuntime().maxMemory() / 20);
  private final ReserveRule rule =
      new ReserveRule(bytes, Runtime.getRuntime().maxMemory(), System.nanoTime());

  private volatile @Nullable Object pieces;
  private volatile boolean closed;
  private boolean exhausted;
  private long exhaustedSinceNanos;

  /** Call it on the thread that loads the agent, which after an attach is not the main one. */
  void guardMain() {
    if (!closed && first.getName().equals("main")) {
      first.setUncaughtExceptionHandler(this);
    }
  }

  @Override
  public void uncaughtException(Thread thread, Throwable error) {
    pieces = null;
    next.uncaughtException(thread, error);
  }

  /** Sets the reserve aside or lets it go, as the heap's room demands. */
  void renew() {
    if (closed) {
      return;
    }
    if (!rule.holds(pieces != null, FreeHeap.bytes(), System.nanoTime())) {
      pieces = null;
    } else if (pieces == null) {
      take();
    }
  }

  private void take() {
    if (isSet("ExitOnOutOfMemoryError") || isSet("CrashOnOutOfMemoryError")) {
      // Such a JVM writes no report, so the reserve would only bring its end nearer.
      close();
    } else {
      pieces = new byte[(int) (bytes / PIECE_BYTES)][PIECE_BYTES];
      exhausted = false;
    }
  }

  private static boolean isSet(String flag) {
    HotSpotDiagnosticMXBean flags =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    return Boolean.parseBoolean(flags.getVMOption(flag).getValue());
  }

  /**
   * Takes word that an allocation failed. A JVM that lives on with a full heap gets the reserve,
   * because it needs room even to handle a SIGTERM. Allocates nothing.
   */
  void noteExhaustion() {
    if (!exhausted) {
      exhausted = true;
      exhaustedSinceNanos = System.nanoTime();
    } else if (System.nanoTime() - exhaustedSinceNanos > FULL_FOR_NANOS) {
      pieces = null;
    }
  }

  @SuppressWarnings("ReferenceEquality")
  void close() {
    closed = true;
    pieces = null;
    if (first.getUncaughtExceptionHandler() == this) {
      first.setUncaughtExceptionHandler(next);
    }
  }
}
