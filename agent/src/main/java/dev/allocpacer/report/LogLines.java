package dev.allocpacer.report;

import dev.allocpacer.diagnosis.Crowd;
import dev.allocpacer.diagnosis.Culprits;
import dev.allocpacer.snapshot.Jvm;
import dev.allocpacer.snapshot.Leak;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.Waits;
import org.jspecify.annotations.Nullable;

/** The warnings on stderr, and the phrases that reports share with them. Nothing is escaped. */
public final class LogLines {
  private LogLines() {}

  public static String queue(Snapshot now) {
    String holder = Culprits.holder(now);
    // Early in a burst, little is known of what the tasks will hold.
    long wantedBytes = new Crowd(now).wantedBytes();
    String need =
        Units.format(
            ": %s at once need about %s of a heap of %s",
            Units.count(now.taskMemory().tasks()),
            Units.bytes(wantedBytes),
            Units.bytes(now.jvm().maxHeapBytes()));
    return (observes(now) ? "heavy tasks would wait their turn" : "heavy tasks wait their turn")
        + (2 * wantedBytes < now.jvm().maxHeapBytes() ? "" : need)
        + naming("the largest is ", holder, Culprits.site(now, holder));
  }

  public static String pacing(Snapshot now) {
    Waits waits = now.pacing();
    String cause = "heap";
    for (String other : new String[] {"gc-overhead", "direct-memory"}) {
      cause = waits.millisFor(other) > waits.millisFor(cause) ? other : cause;
    }
    boolean direct = cause.equals("direct-memory");
    String heaviest = direct ? Culprits.directUser(now) : Culprits.slowed(now);
    return (observes(now)
            ? "heavy allocators would be slowed"
            : "heavy allocators are being slowed")
        + ", because "
        + Summary.explain(cause)
        + naming("the heaviest is ", heaviest, direct ? null : Culprits.site(now, heaviest));
  }

  public static String leak(Snapshot now) {
    return "live data keeps growing: "
        + growth(now)
        + naming("it comes from ", now.diagnosis().culprit(), now.diagnosis().site());
  }

  public static String nativeMemory(Snapshot now) {
    return "memory outside the heap and direct buffers has grown by about "
        + Units.bytes(now.nativeMemory().grownBytes())
        + "; "
        + resident(now.jvm());
  }

  /** Such as {@code 190 MB of 256 MB, rising by 24 MB/s, and would fill the heap in 2.8 s}. */
  public static String growth(Snapshot now) {
    Leak leak = now.leak();
    return Units.format(
        "%s of %s, rising by %s%s",
        Units.bytes(leak.liveBytes()),
        Units.bytes(now.jvm().maxHeapBytes()),
        Units.growth(leak.bytesPerSecond()),
        untilFull(leak));
  }

  /** Such as {@code the process takes 700 MB of the 768 MB that its container or machine has}. */
  public static String resident(Jvm jvm) {
    Long residentBytes = jvm.residentBytes();
    Long limitBytes = jvm.memoryLimitBytes();
    return "the process takes "
        + (residentBytes == null ? "ever more" : Units.bytes(residentBytes))
        + (limitBytes == null
            ? ""
            : " of the " + Units.bytes(limitBytes) + " that its container or machine has");
  }

  static String untilFull(Leak leak) {
    Double millis = leak.millisUntilFull();
    return millis == null ? "" : ", and would fill the heap in " + Units.millis(millis);
  }

  private static String naming(String lead, @Nullable String name, @Nullable String site) {
    return name == null ? "" : "; " + lead + name + (site == null ? "" : ", at " + site);
  }

  private static boolean observes(Snapshot now) {
    return now.mode().equals("observe");
  }
}
