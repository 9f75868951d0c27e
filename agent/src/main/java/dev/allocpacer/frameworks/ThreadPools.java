package dev.allocpacer.frameworks;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Finds how many threads a pool may have, from one of them: what a worker runs refers to its
 * executor, through a wrapper or two. That holds for the JDK, Tomcat, Jetty, Undertow, Vert.x and
 * Quarkus.
 */
public final class ThreadPools {
  private static final int MAX_WRAPPERS = 5;
  private static final Call MAXIMUM = new Call("getMaximumPoolSize");
  private static final Call JETTY_MAXIMUM = new Call("getMaxThreads");

  /** Those that Jetty's acceptors and selectors keep. */
  private static final Call JETTY_LEASED = new Call("getLeasedThreads");

  private ThreadPools() {}

  /** Returns 0 if that cannot be told. */
  public static int capacityOf(Thread thread) {
    try {
      return search(thread, Thread.class, MAX_WRAPPERS);
    } catch (ReflectiveOperationException | RuntimeException | LinkageError unknown) {
      return 0;
    }
  }

  private static int search(Object holder, Class<?> type, int depth)
      throws ReflectiveOperationException {
    for (Field field : type.getDeclaredFields()) {
      Class<?> declared = field.getType();
      boolean leads =
          Runnable.class.isAssignableFrom(declared)
              || Executor.class.isAssignableFrom(declared)
              // What an inner class has of the code around it.
              || field.isSynthetic()
              // From Java 21 on, a thread keeps what it runs in there.
              || declared.getName().equals("java.lang.Thread$FieldHolder");
      if (leads && !Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
        Object value = field.get(holder);
        int found = value instanceof Executor executor ? capacityOf(executor) : 0;
        if (found == 0 && value != null && !(value instanceof Thread) && depth > 0) {
          found = search(value, value.getClass(), depth - 1);
        }
        if (found > 0) {
          return found;
        }
      }
    }
    return type.getSuperclass() == null ? 0 : search(holder, type.getSuperclass(), depth);
  }

  private static int capacityOf(Executor executor) throws ReflectiveOperationException {
    if (executor instanceof ThreadPoolExecutor pool
        && pool.getQueue().remainingCapacity() > 0
        && pool.getQueue().getClass().getName().startsWith("java.")) {
      // It starts no more threads for as long as its queue has room.
      return Math.max(pool.getCorePoolSize(), pool.getPoolSize());
    }
    int jettys = count(JETTY_MAXIMUM, executor);
    return jettys > 0 ? jettys - count(JETTY_LEASED, executor) : count(MAXIMUM, executor);
  }

  private static int count(Call getter, Executor executor) throws ReflectiveOperationException {
    return getter.existsOn(executor) && getter.on(executor) instanceof Integer count ? count : 0;
  }
}
