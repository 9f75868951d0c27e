package dev.allocpacer.rewrite.bytecode;

import dev.allocpacer.frameworks.Event;
import dev.allocpacer.frameworks.Framework;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes the hooks that tell the pacer of something other than an allocation. */
final class Advice {
  /** The second argument of {@code Bits.reserveMemory(long size, long capacity)}. */
  private static final int CAPACITY_LOCAL = 2;

  private Advice() {}

  /** Given the advised methods of a class, returns the event of one of its methods, or null. */
  static @Nullable Event of(List<Framework.Advised> methods, String name, String descriptor) {
    for (int i = 0; i < methods.size(); i++) {
      Framework.Advised method = methods.get(i);
      if (method.name().equals(name) && descriptor.startsWith(method.descriptor())) {
        return method.event();
      }
    }
    return null;
  }

  static void atEntry(Event event, Edits edits, HookCalls calls) {
    if (event == Event.NEW_REGISTRY) {
      return;
    }
    edits.afterInstructionEndingAt(0);
    switch (event) {
      case JOB -> calls.withLocal(HookMethod.JOB_BEGINS, 1);
      case OWN_JOB -> calls.withLocal(HookMethod.JOB_BEGINS, 0);
      case HAND_OVER -> calls.withThisAndLocal(HookMethod.HANDS_OVER, 1);
      case HAND_OVER_SECOND -> calls.withThisAndLocal(HookMethod.HANDS_OVER, 2);
      case SUSPEND -> calls.withLocal(HookMethod.SUSPENDS, 0);
      case FORK -> calls.withLocal(HookMethod.FORKS, 0);
      case START -> calls.withLocal(HookMethod.STARTS, 0);
      case HANDED -> calls.withLocal(HookMethod.HANDED_BEGINS, 0);
      case NEXT_JOB -> calls.call(HookMethod.JOB_ENDS, 0);
      case WORKER -> calls.withLocal(HookMethod.WORKER_BEGINS, 1);
      case PIECE -> calls.withLocal(HookMethod.PIECE_BEGINS, 0);
      case SELECTED -> calls.withLocal(HookMethod.SELECTED_BEGINS, 1);
      case TAKE -> calls.withLocal(HookMethod.TAKING, 0);
      case REQUEST -> calls.withLocal(HookMethod.REQUEST_BEGINS, 1);
      case THREAD_BODY -> calls.withLocal(HookMethod.THREAD_BEGINS, 2);
      case THREAD_EXIT -> calls.call(HookMethod.THREAD_EXIT, 0);
      case LOCK -> calls.withLocal(HookMethod.LOCKING, 0);
      case DIRECT_MEMORY -> calls.withLong(HookMethod.RESERVE_DIRECT, CAPACITY_LOCAL);
      default -> calls.withLocal(HookMethod.METER_REGISTRY, 0);
    }
  }

  static void atThrow(@Nullable Event event, int position, Edits edits, HookCalls calls) {
    if (event == Event.DIRECT_MEMORY) {
      edits.beforeInstructionAt(position);
      calls.call(HookMethod.DIRECT_REFUSED, 0);
    }
  }

  static void atReturn(Event event, int position, Edits edits, HookCalls calls) {
    HookMethod method =
        switch (event) {
          case JOB, OWN_JOB -> HookMethod.JOB_ENDS;
          case HANDED -> HookMethod.HANDED_ENDS;
          case NEXT_JOB -> HookMethod.JOB_BEGINS;
          case PIECE -> HookMethod.PIECE_ENDS;
          case SELECTED -> HookMethod.SELECTED_ENDS;
          case TAKE -> HookMethod.TAKEN;
          case REQUEST -> HookMethod.REQUEST_ENDS;
          case THREAD_BODY -> HookMethod.THREAD_EXIT;
          case NEW_REGISTRY -> HookMethod.METER_REGISTRY;
          default -> null;
        };
    if (method == null) {
      return;
    }
    edits.beforeInstructionAt(position);
    switch (event) {
      case NEXT_JOB, TAKE -> calls.withResult(method);
      case NEW_REGISTRY, HANDED -> calls.withLocal(method, 0);
      default -> calls.call(method, 0);
    }
  }
}
