package dev.allocpacer.cli;

import dev.allocpacer.gc.memory.Footprint;
import java.util.OptionalLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Judges from outside whether a JVM has room for the agent. Loading any agent runs Java code of the
 * JDK's, which a full heap can break for good. The diagnostic commands used here need no heap.
 *
 * <p>A figure that the JVM does not tell is no obstacle: the agent looks again from inside.
 */
final class RoomCheck {
  /** Long enough for a pause to end, or for a failing JVM to fail again. */
  private static final long WATCH_NANOS = 3_000_000_000L;

  /** A stalling ZGC has room only when an old collection ends, which can take seconds. */
  private static final long ZGC_WATCH_NANOS = 15_000_000_000L;

  /** Heavy allocators take milliseconds to use up what a collection has freed. */
  private static final long POLL_NANOS = 2_000_000;

  private static final Pattern MAX_HEAP = Pattern.compile("-XX:MaxHeapSize=(\\d{1,18})");
  private static final Pattern MAX_METASPACE =
      Pattern.compile("-XX:MaxMetaspaceSize=(\\d{1,18})\\b");
  private static final Pattern METASPACE = Pattern.compile("Both:.* reserved, +(\\d{1,18}) bytes");
  private static final Pattern ERRORS = Pattern.compile("java_heap_errors=(\\d{1,18})");

  /** Each generation's use, and the survivor space that a copying collector keeps empty. */
  private static final Pattern TAKEN =
      Pattern.compile("(?:used |to +space |committed, )(\\d{1,15})([KMG])");

  private final UnaryOperator<String> commands;
  private final LongSupplier clock;

  /** Takes what runs a diagnostic command and returns its output, or an empty text. */
  RoomCheck(UnaryOperator<String> commands, LongSupplier clock) {
    this.commands = commands;
    this.clock = clock;
  }

  /** Returns why the agent should not be loaded, or null. */
  @Nullable String obstacle() {
    String flags = commands.apply("VM.flags");
    long maxHeapBytes = find(MAX_HEAP, flags).orElse(Long.MAX_VALUE);
    String tooSmall = Footprint.obstacle(maxHeapBytes, freeMetaspaceBytes(flags));
    if (tooSmall != null) {
      return tooSmall;
    }
    long startNanos = clock.getAsLong();
    long errors = errors();
    long neededBytes = Footprint.minFreeHeapBytes(maxHeapBytes);
    long freeBytes = maxHeapBytes - takenHeapBytes();
    long watchNanos = errors == 0 && flags.contains("-XX:+UseZGC") ? ZGC_WATCH_NANOS : WATCH_NANOS;
    while ((errors > 0 || freeBytes < neededBytes) && clock.getAsLong() - startNanos < watchNanos) {
      LockSupport.parkNanos(POLL_NANOS);
      if (freeBytes < neededBytes) {
        freeBytes = Math.max(freeBytes, maxHeapBytes - takenHeapBytes());
      }
    }
    if (freeBytes < neededBytes) {
      return Footprint.shortage("heap", neededBytes, Math.max(0, freeBytes));
    }
    return errors > 0 && errors() > errors
        ? "the heap has no room for the agent: it keeps running out, with OutOfMemoryErrors"
        : null;
  }

  private long freeMetaspaceBytes(String flags) {
    OptionalLong maxBytes = find(MAX_METASPACE, flags);
    return maxBytes.isEmpty()
        ? Long.MAX_VALUE
        : maxBytes.getAsLong()
            - find(METASPACE, commands.apply("VM.metaspace basic scale=1")).orElse(0);
  }

  private long errors() {
    return find(ERRORS, commands.apply("VM.info")).orElse(0);
  }

  private long takenHeapBytes() {
    // Before JDK 25 the metaspace follows the heap.
    Matcher taken = TAKEN.matcher(commands.apply("GC.heap_info").split("Metaspace", 2)[0]);
    long bytes = 0;
    while (taken.find()) {
      bytes += Long.parseLong(taken.group(1)) << (10 * (1 + "KMG".indexOf(taken.group(2))));
    }
    return bytes;
  }

  private static OptionalLong find(Pattern number, String text) {
    Matcher found = number.matcher(text);
    return found.find() ? OptionalLong.of(Long.parseLong(found.group(1))) : OptionalLong.empty();
  }
}
