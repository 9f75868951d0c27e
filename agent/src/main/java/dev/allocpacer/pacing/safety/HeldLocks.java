package dev.allocpacer.pacing.safety;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Collections;
import java.util.Objects;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.AbstractQueuedLongSynchronizer;
import java.util.concurrent.locks.AbstractQueuedSynchronizer;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The {@code java.util.concurrent} locks that a thread took last. Releases are not followed: before
 * a wait each lock is asked who holds it, so the answer cannot drift.
 */
public final class HeldLocks {
  private static final int REMEMBERED = 4;

  /** Walking it allocates nothing. */
  private static final Collection<Thread> NOBODY = Collections.emptyList();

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

  /** Tells whether such a thread, virtual ones included, queues for a lock that this one holds. */
  public boolean anyWanted(Predicate<Thread> by) {
    for (int i = 0; recent != null && i < REMEMBERED; i++) {
      for (Thread thread : isHeld(recent[i]) ? queuedFor(recent[i]) : NOBODY) {
        if (by.test(thread)) {
          return true;
        }
      }
    }
    return false;
  }

  private static Collection<Thread> queuedFor(@Nullable Object lock) {
    if (lock instanceof AbstractQueuedSynchronizer narrow && narrow.hasQueuedThreads()) {
      return narrow.getQueuedThreads();
    }
    return lock instanceof AbstractQueuedLongSynchronizer wide && wide.hasQueuedThreads()
        ? wide.getQueuedThreads()
        : NOBODY;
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
