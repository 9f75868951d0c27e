package dev.allocpacer.watch;

import dev.allocpacer.hook.AllocPacerHook;
import dev.allocpacer.threads.JvmThreads;

/** Tells until when the main thread was loading the application's data, which is no leak. */
final class StartUp {
  private static final long MAX_MILLIS = 60_000;

  /** The main thread is loading while it allocates this share of the heap between two looks. */
  private static final double LOADING_SHARE = 0.01;

  private final long loadingBytes;
  private final long[] mainId = {0};
  private long allocatedBytes;
  private long endMillis;

  StartUp(long maxHeapBytes) {
    loadingBytes = (long) (LOADING_SHARE * maxHeapBytes);
    for (Thread thread : JvmThreads.all()) {
      if (thread != null && thread.getName().equals("main")) {
        mainId[0] = AllocPacerHook.idOf(thread);
      }
    }
  }

  /** Looks at the main thread, and returns the uptime at which it was last seen loading. */
  long endMillis(long nowMillis) {
    if (nowMillis < MAX_MILLIS && mainId[0] != 0) {
      long bytes = JvmThreads.allocatedBytes(mainId)[0];
      endMillis = bytes - allocatedBytes >= loadingBytes ? nowMillis : endMillis;
      allocatedBytes = bytes;
    }
    return endMillis;
  }
}
