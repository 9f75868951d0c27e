package dev.allocpacer.hook;

import dev.allocpacer.hook.vm.ForceInline;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.MutableCallSite;

/**
 * What the application's allocation sites call in place of the hook. Until the hook is first armed
 * the JIT compiles these calls to nothing, and it discards that code when the gate opens. The JDK's
 * sites call the hook itself, since nearly all compiled code has inlined some of them.
 */
public final class AllocPacerGate {
  /** Two marks that are compared and never invoked. */
  private static final MethodHandle SHUT = mark("array1");

  private static final MethodHandle OPEN = mark("array2");

  /** Both of HotSpot's compilers take the target of a constant call site for a constant. */
  private static final MutableCallSite STATE = new MutableCallSite(OPEN);

  static {
    // Also links the call, so that opening needs no heap.
    STATE.setTarget(SHUT);
  }

  private AllocPacerGate() {}

  @ForceInline
  public static void object() {
    if (isOpen()) {
      AllocPacerHook.object();
    }
  }

  @ForceInline
  public static void unsized() {
    if (isOpen()) {
      AllocPacerHook.unsized();
    }
  }

  @ForceInline
  public static void bytes(long bytes) {
    if (isOpen()) {
      AllocPacerHook.bytes(bytes);
    }
  }

  @ForceInline
  public static int array1(int length) {
    return isOpen() ? AllocPacerHook.array1(length) : length;
  }

  @ForceInline
  public static int array2(int length) {
    return isOpen() ? AllocPacerHook.array2(length) : length;
  }

  @ForceInline
  public static int array4(int length) {
    return isOpen() ? AllocPacerHook.array4(length) : length;
  }

  @ForceInline
  public static int array8(int length) {
    return isOpen() ? AllocPacerHook.array8(length) : length;
  }

  @ForceInline
  public static int arrayOfReferences(int length) {
    return isOpen() ? AllocPacerHook.arrayOfReferences(length) : length;
  }

  static void open() {
    if (!isOpen()) {
      STATE.setTarget(OPEN);
    }
  }

  @ForceInline
  @SuppressWarnings("ReferenceEquality")
  private static boolean isOpen() {
    return STATE.getTarget() != SHUT;
  }

  private static MethodHandle mark(String method) {
    try {
      return MethodHandles.lookup()
          .findStatic(AllocPacerHook.class, method, MethodType.methodType(int.class, int.class));
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("the hook lacks a method", e);
    }
  }
}
