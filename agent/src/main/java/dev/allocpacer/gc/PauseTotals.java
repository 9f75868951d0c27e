package dev.allocpacer.gc;

import java.lang.management.GarbageCollectorMXBean;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The collector's totals since the JVM's start. Reading them needs neither heap nor its lock. */
public final class PauseTotals {
  private static final Set<String> FULL_BEANS =
      Set.of("G1 Old Generation", "MarkSweepCompact", "PS MarkSweep");

  private final List<GarbageCollectorMXBean> pauses = new ArrayList<>();
  private @Nullable GarbageCollectorMXBean full;

  public PauseTotals() {
    for (GarbageCollectorMXBean bean : PlatformBeans.collectors()) {
      if (!bean.getName().endsWith("Cycles")) {
        pauses.add(bean);
      }
      if (FULL_BEANS.contains(bean.getName())) {
        full = bean;
      }
    }
  }

  public long pausedMillis() {
    long millis = 0;
    for (int i = 0; i < pauses.size(); i++) {
      millis += pauses.get(i).getCollectionTime();
    }
    return millis;
  }

  /** Returns 0 on ZGC and Shenandoah, which have no bean for them. */
  public long fullCollections() {
    return full == null ? 0 : full.getCollectionCount();
  }
}
