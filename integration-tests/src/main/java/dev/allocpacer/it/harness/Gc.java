package dev.allocpacer.it.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A collector, as chosen on a command line. */
public enum Gc {
  SERIAL,
  PARALLEL,
  G1,
  /** Plain {@code -XX:+UseZGC}: one generation up to 22, two from 23. */
  ZGC,
  /** Only where it differs from {@link #ZGC}: on 21 and 22. */
  ZGC_GENERATIONAL,
  /** With HotSpot's own pacer off. */
  SHENANDOAH,
  /** With HotSpot's own pacer on, as it is by default up to 25. */
  SHENANDOAH_PACER,
  /** From 25, with HotSpot's own pacer off. */
  SHENANDOAH_GENERATIONAL,
  /** On 25, with HotSpot's own pacer on. */
  SHENANDOAH_GENERATIONAL_PACER;

  private static final int LAST_WITH_PACER = 25;
  private static final Map<Jdk, Boolean> HAS_SHENANDOAH = new ConcurrentHashMap<>();

  public boolean isIn(Jdk jdk) {
    int version = jdk.version();
    return switch (this) {
      case SERIAL, PARALLEL, G1, ZGC -> true;
      case ZGC_GENERATIONAL -> version == 21 || version == 22;
      case SHENANDOAH -> hasShenandoah(jdk);
      case SHENANDOAH_PACER -> version <= LAST_WITH_PACER && hasShenandoah(jdk);
      case SHENANDOAH_GENERATIONAL -> version >= 25 && hasShenandoah(jdk);
      case SHENANDOAH_GENERATIONAL_PACER -> version == LAST_WITH_PACER && hasShenandoah(jdk);
    };
  }

  public List<String> flags(Jdk jdk) {
    return switch (this) {
      case SERIAL -> List.of("-XX:+UseSerialGC");
      case PARALLEL -> List.of("-XX:+UseParallelGC");
      case G1 -> List.of("-XX:+UseG1GC");
      case ZGC -> List.of("-XX:+UseZGC");
      case ZGC_GENERATIONAL -> List.of("-XX:+UseZGC", "-XX:+ZGenerational");
      case SHENANDOAH_PACER -> List.of("-XX:+UseShenandoahGC");
      case SHENANDOAH_GENERATIONAL_PACER ->
          List.of("-XX:+UseShenandoahGC", "-XX:ShenandoahGCMode=generational");
      case SHENANDOAH -> withoutPacer(SHENANDOAH_PACER, jdk);
      case SHENANDOAH_GENERATIONAL -> withoutPacer(SHENANDOAH_GENERATIONAL_PACER, jdk);
    };
  }

  /** Returns the name that the benchmark command takes, such as {@code shenandoah-pacer}. */
  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  /** Returns what the agent's report should call this collector. */
  public String reportedAs(Jdk jdk) {
    return this == ZGC && jdk.version() >= 23
        ? ZGC_GENERATIONAL.label()
        : label().replace("-pacer", "");
  }

  private static List<String> withoutPacer(Gc paced, Jdk jdk) {
    List<String> flags = new ArrayList<>(paced.flags(jdk));
    if (jdk.version() <= LAST_WITH_PACER) {
      flags.addAll(List.of("-XX:+UnlockExperimentalVMOptions", "-XX:-ShenandoahPacing"));
    }
    return flags;
  }

  /** Some vendors build without it. */
  private static boolean hasShenandoah(Jdk jdk) {
    return HAS_SHENANDOAH.computeIfAbsent(
        jdk, key -> Fork.on(key).gc(SHENANDOAH_PACER).launch("-version").run().exitCode() == 0);
  }
}
