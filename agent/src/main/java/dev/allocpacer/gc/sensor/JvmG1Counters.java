package dev.allocpacer.gc.sensor;

import com.sun.management.GcInfo;
import dev.allocpacer.gc.Beans;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.gc.PerfCounters;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** G1's beans, and its performance counters for what no bean tells. */
public final class JvmG1Counters implements G1Counters {
  private static final Pause[] KINDS = Pause.values();

  /** By kind of pause. Java 17 has no bean for the marking's pauses. */
  private final @Nullable GarbageCollectorMXBean[] beans = {
    Beans.collector("G1 Young Generation"),
    Beans.collector("G1 Old Generation"),
    Beans.optionalCollector("G1 Concurrent GC")
  };

  private final MemoryPoolMXBean oldPool = Beans.requiredPool("Old");
  private final @Nullable LongSupplier[] lastEnds = new LongSupplier[KINDS.length];
  private final @Nullable LongSupplier markingPauses;
  private final @Nullable LongSupplier markingTicks;
  private final PerfCounters counters;
  private final BooleanSupplier causeAsksForMarking;
  private final BooleanSupplier causeIsHumongous;
  private long ticksPerMilli;

  public JvmG1Counters(PerfCounters counters) {
    lastEnds[Pause.YOUNG.ordinal()] = counters.number("sun.gc.collector.0.lastExitTime");
    lastEnds[Pause.FULL.ordinal()] = counters.number("sun.gc.collector.1.lastExitTime");
    lastEnds[Pause.MARKING.ordinal()] = counters.number("sun.gc.collector.2.lastExitTime");
    markingPauses = counters.number("sun.gc.collector.2.invocations");
    markingTicks = counters.number("sun.gc.collector.2.time");
    this.counters = counters;
    causeAsksForMarking =
        counters.startsWith(
            "sun.gc.lastCause",
            "G1 Periodic Collection",
            "Metadata GC Threshold",
            "CodeCache GC",
            "System.gc()",
            "Diagnostic Command");
    causeIsHumongous = counters.startsWith("sun.gc.lastCause", "G1 Humongous Allocation");
    // The first call links native code, which takes heap.
    oldBytesWhenLastCollected();
  }

  @Override
  public boolean countsMarkingPauses() {
    return beans[Pause.MARKING.ordinal()] != null || markingPauses != null;
  }

  @Override
  public long count(Pause kind) {
    GarbageCollectorMXBean bean = beans[kind.ordinal()];
    return bean != null ? bean.getCollectionCount() : valueOf(markingPauses);
  }

  @Override
  public long totalMillis(Pause kind) {
    GarbageCollectorMXBean bean = beans[kind.ordinal()];
    return bean != null ? bean.getCollectionTime() : millisOf(valueOf(markingTicks));
  }

  /** The JVM publishes its clock's frequency only after it has started the agents. */
  private long millisOf(long ticks) {
    if (ticksPerMilli == 0 && ticks > 0) {
      ticksPerMilli = valueOf(counters.number("sun.os.hrt.frequency")) / 1000;
    }
    return ticksPerMilli == 0 ? 0 : ticks / ticksPerMilli;
  }

  @Override
  public long lastEnd(Pause kind) {
    return valueOf(lastEnds[kind.ordinal()]);
  }

  @Override
  public boolean lastCauseAsksForMarking() {
    return causeAsksForMarking.getAsBoolean();
  }

  @Override
  public boolean lastCauseIsHumongous() {
    return causeIsHumongous.getAsBoolean();
  }

  @Override
  public long readHeap(HeapReading into) {
    return Beans.readHeap(into);
  }

  @Override
  public long oldBytesWhenLastCollected() {
    return oldPool.getCollectionUsage().getUsed();
  }

  @Override
  public long oldBytesAfterLast(Pause kind) {
    GcInfo last =
        beans[kind.ordinal()] instanceof com.sun.management.GarbageCollectorMXBean bean
            ? bean.getLastGcInfo()
            : null;
    MemoryUsage old = last == null ? null : last.getMemoryUsageAfterGc().get(oldPool.getName());
    return (old != null ? old : oldPool.getUsage()).getUsed();
  }

  private static long valueOf(@Nullable LongSupplier counter) {
    return counter == null ? 0 : counter.getAsLong();
  }
}
