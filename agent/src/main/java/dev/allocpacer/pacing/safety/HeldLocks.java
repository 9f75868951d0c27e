package dev.allocpacer.pacing.safety;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.Objects;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.AbstractQueuedLongSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * The {@code java.util.concurrent} locks that a thread took last. Releases are not followed: before
 * a wait each lock is asked who holds it, so the answer cannot drift.
 */
public final class HeldLocks {
  private static final int REMEMBERED = 4;
  private static final @Nullable MethodHandle OWNER =
      method(AbstractOwnableSynchronizer.class, "getExclusiveOwnerThread", Thread.class);
  private static final Class<?> READ_WRITE = jdkClass("locks.ReentrantReadWriteLock$Sync");
  private static final @Nullable MethodHandle READ_HOLDS =
      method(READ_WRITE, "getReadHoldCount", int.class);

  /** A pool's worker locks itself for each task, which keeps nobody out. */
  private static final Class<?> WORKER = jdkClass("ThreadPoolExecutor$Worker");

  private @Nullable Object @Nullable [] recent;
  private int next;

  /** One bit for each place whose lock was held when the task began. */
  private int enclosing;

  /** Links the handles' call sites, which allocates. */
  static void warmUp() {
    ownerOf(new AbstractOwnableSynchronizer() {});
    try {
      Field synchronizer = ReentrantReadWriteLock.class.getDeclaredField("sync");
      synchronizer.setAccessible(true);
      readHolds(synchronizer.get(new ReentrantReadWriteLock()));
    } catch (ReflectiveOperationException otherwiseBuilt) {
      // The first thread that is asked about a read lock links the call instead.
    }
  }

  public void note(Object synchronizer) {
    // To remember a lock of the application's own making would pin its class loader.
    Class<?> type = synchronizer.getClass();
    if (type == WORKER || !type.getModule().equals(Object.class.getModule())) {
      return;
    }
    if (recent == null) {
      recent = new Object[REMEMBERED];
    }
    for (Object known : recent) {
      if (known == synchronizer) {
        return;
      }
    }
    // A lock that is still held keeps its place, however many others come and go within it.
    for (int tried = 0; tried < REMEMBERED && isHeld(recent[next]); tried++) {
      next = (next + 1) % REMEMBERED;
    }
    recent[next] = synchronizer;
    enclosing &= ~(1 << next);
  }

  /**
   * Takes the start of a task. A lock that is held now, such as a server's on its connection, will
   * not be left before the task ends, so it is no use to put a wait off for it.
   */
  public void beginTask() {
    enclosing = 0;
    for (int i = 0; recent != null && i < REMEMBERED; i++) {
      if (isHeld(recent[i])) {
        enclosing |= 1 << i;
      } else {
        recent[i] = null;
      }
    }
  }

  public boolean anyHeld() {
    return anyHeldBut(0);
  }

  /** Tells whether it holds one that it has taken within its task. */
  public boolean anyHeldWithinTask() {
    return anyHeldBut(enclosing);
  }

  private boolean anyHeldBut(int places) {
    for (int i = 0; recent != null && i < REMEMBERED; i++) {
      if ((places & 1 << i) == 0 && isHeld(recent[i])) {
        return true;
      }
    }
    return false;
  }

  /** Tells whether another thread, virtual ones included, queues for a lock that this one holds. */
  public boolean anyWanted() {
    for (int i = 0; recent != null && i < REMEMBERED; i++) {
      Object lock = recent[i];
      boolean queued =
          (lock instanceof AbstractQueuedSynchronizer narrow && narrow.hasQueuedThreads())
              || (lock instanceof AbstractQueuedLongSynchronizer wide && wide.hasQueuedThreads());
      if (queued && isHeld(lock)) {
        return true;
      }
    }
    return false;
  }

  public static @Nullable Thread ownerOf(@Nullable Object lock) {
    if (OWNER == null || !(lock instanceof AbstractOwnableSynchronizer)) {
      return null;
    }
    try {
      return (Thread) OWNER.invokeExact(lock);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private static boolean isHeld(@Nullable Object lock) {
    return lock != null && (Thread.currentThread().equals(ownerOf(lock)) || readHolds(lock) > 0);
  }

  private static int readHolds(Object lock) {
    if (READ_HOLDS == null || !READ_WRITE.isInstance(lock)) {
      return 0;
    }
    try {
      return (int) READ_HOLDS.invokeExact(lock);
    } catch (RuntimeException | Error unchecked) {
      throw unchecked;
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  private static Class<?> jdkClass(String name) {
    return Objects.requireNonNullElse(
        Class.forName(Object.class.getModule(), "java.util.concurrent.".concat(name)), Void.class);
  }

  /** Returns null on a JDK that has no such method, where the locks are then unknown. */
  private static @Nullable MethodHandle method(Class<?> type, String name, Class<?> result) {
    try {
      return MethodHandles.privateLookupIn(type, MethodHandles.lookup())
          .findVirtual(type, name, MethodType.methodType(result))
          .asType(MethodType.methodType(result, Object.class));
    } catch (ReflectiveOperationException absent) {
      return null;
    }
  }
}
