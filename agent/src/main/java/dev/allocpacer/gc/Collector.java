package dev.allocpacer.gc;

import java.lang.management.GarbageCollectorMXBean;
import java.util.List;
import java.util.Locale;

/** The collectors that the agent can tell apart. */
public enum Collector {
  SERIAL,
  PARALLEL,
  G1,
  ZGC,
  ZGC_GENERATIONAL,
  SHENANDOAH,
  SHENANDOAH_GENERATIONAL,
  OTHER;

  /** Finds this JVM's collector from the names of its beans. */
  public static Collector detect() {
    for (GarbageCollectorMXBean bean : Beans.COLLECTORS) {
      Collector known = of(bean.getName(), List.of(bean.getMemoryPoolNames()));
      if (known != OTHER) {
        return known;
      }
    }
    return OTHER;
  }

  static Collector of(String bean, List<String> pools) {
    return switch (bean) {
      case "Copy" -> SERIAL;
      case "PS Scavenge" -> PARALLEL;
      case "G1 Young Generation" -> G1;
      case "ZGC Cycles" -> ZGC;
      case "ZGC Minor Cycles" -> ZGC_GENERATIONAL;
      case "Shenandoah Cycles" -> pools.size() > 1 ? SHENANDOAH_GENERATIONAL : SHENANDOAH;
      default -> OTHER;
    };
  }

  /** Returns the name that reports use. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Tells whether collections run beside the application from start to end. */
  public boolean isConcurrent() {
    return switch (this) {
      case ZGC, ZGC_GENERATIONAL, SHENANDOAH, SHENANDOAH_GENERATIONAL -> true;
      case G1, SERIAL, PARALLEL, OTHER -> false;
    };
  }
}
