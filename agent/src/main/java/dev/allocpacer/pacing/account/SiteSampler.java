package dev.allocpacer.pacing.account;

import dev.allocpacer.rewrite.loading.OwnCode;
import dev.allocpacer.threads.JvmThreads;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Takes a stack now and then from a thread that is refilling in a large task. */
public final class SiteSampler {
  /** At some tens of microseconds a stack, this is a thousandth of one core for the whole JVM. */
  private static final long INTERVAL_NANOS = 25_000_000;

  private static final int FRAMES = 5;

  /** Below those, libraries' frames are left out until this many are the application's own. */
  private static final int OWN_FRAMES = 2;

  /** The JDK's frames nearest the allocation are cut to this many, to reach the caller's. */
  private static final int LEADING_JDK_FRAMES = 2;

  private final StackWalker walker =
      StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);
  private final Function<Stream<StackWalker.StackFrame>, Stack> reading = this::read;
  private final OwnCode ownCode = new OwnCode();
  private final AtomicLong dueNanos = new AtomicLong(System.nanoTime());

  /**
   * Describes the whole stack of one of our own threads. The JDK sets up classes the first time
   * that it describes one of its frames, and a refill may come in the middle of its doing so.
   */
  public void warmUp() {
    ownCode.includes(SiteSampler.class);
    SiteSamples discarded = new SiteSamples();
    discarded.add(walker.walk(stack -> stack.map(SiteSampler::describe).toList()), null);
    discarded.add(walker.walk(reading).frames, null);
  }

  /** Takes the notes of the thread's task if that is heavy. Returns whether it took a stack. */
  public boolean sample(Account into, @Nullable TaskNotes task, long nowNanos) {
    long due = dueNanos.get();
    boolean takes = nowNanos - due >= 0 && dueNanos.compareAndSet(due, nowNanos + INTERVAL_NANOS);
    if (takes) {
      Stack stack = walker.walk(reading);
      into.sites().add(stack.frames, stack.ownFrame);
      if (task != null && stack.ownFrame != null) {
        task.sampledAt(stack.ownFrame);
      }
    }
    return takes;
  }

  private record Stack(List<String> frames, @Nullable String ownFrame) {}

  private Stack read(Stream<StackWalker.StackFrame> stack) {
    List<String> frames = new ArrayList<>();
    // Where the application's classes are not known, the first frame outside the JDK stands in.
    String ownFrame = null;
    boolean pastHook = false;
    boolean pastJdk = false;
    int own = 0;
    for (Iterator<StackWalker.StackFrame> each = stack.iterator();
        each.hasNext() && (frames.size() < FRAMES || own < OWN_FRAMES); ) {
      StackWalker.StackFrame frame = each.next();
      Class<?> type = frame.getDeclaringClass();
      if (pastHook && type.getModule().equals(SiteSampler.class.getModule())) {
        // The thread is loading a class, and the allocation is the rewriter's.
        return new Stack(List.of(), null);
      } else if (JvmThreads.isHook(type)) {
        pastHook = true;
      } else if (pastHook && type != Thread.class) {
        boolean firstPastJdk = !pastJdk && !JvmThreads.isJdk(type);
        pastJdk |= firstPastJdk;
        boolean isOwn = !JvmThreads.isJdk(type) && ownCode.includes(type);
        own += isOwn ? 1 : 0;
        if (isOwn || frames.size() < (pastJdk ? FRAMES : LEADING_JDK_FRAMES)) {
          frames.add(describe(frame));
        }
        ownFrame = (isOwn && own == 1) || firstPastJdk ? frames.get(frames.size() - 1) : ownFrame;
      }
    }
    return new Stack(frames, ownFrame);
  }

  private static String describe(StackWalker.StackFrame frame) {
    return new StackTraceElement(
            frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber())
        .toString();
  }
}
