package dev.allocpacer.metrics;

import jdk.jfr.Category;
import jdk.jfr.Description;
import jdk.jfr.Event;
import jdk.jfr.Label;
import jdk.jfr.Name;
import org.jspecify.annotations.Nullable;

/** One wait, as Flight Recorder shows it. */
@Name("dev.allocpacer.Wait")
@Label("Allocation Wait")
@Category("allocpacer")
@Description("A thread was made to wait before it could allocate more")
final class WaitEvent extends Event {
  @Label("Allocator")
  @Description("The pool or scope that was charged")
  String allocator = "";

  @Label("Cause")
  String cause = "";

  /** Returns an object, so that verifying the caller does not load this class. */
  static @Nullable Object beginIfRecorded() {
    WaitEvent event = new WaitEvent();
    if (!event.isEnabled()) {
      return null;
    }
    event.begin();
    return event;
  }
}
