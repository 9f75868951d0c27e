package dev.allocpacer.gc;

import java.lang.instrument.Instrumentation;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.OperatingSystemMXBean;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The beans that {@link ManagementFactory} cannot give without fixing system properties that {@code
 * main} may yet set. It names each bean of a list, which settles {@code
 * java.util.Arrays.useLegacyMergeSort}. For the operating system and for mapped buffers it sets up
 * file channels, which settles {@code java.net.preferIPv4Stack}. The class behind it need not.
 */
@SuppressWarnings("unchecked")
public final class PlatformBeans {
  private static final String SOURCE = "sun.management.ManagementFactoryHelper";

  private PlatformBeans() {}

  /** Lets the agent's own loader reach that class. Without this, the beans come the usual way. */
  public static void unlock(Instrumentation instrumentation) {
    open(instrumentation, ManagementFactory.class.getModule(), "sun.management");
    open(instrumentation, Object.class.getModule(), "java.nio");
  }

  private static void open(Instrumentation instrumentation, Module module, String name) {
    Map<String, Set<Module>> opens = Map.of(name, Set.of(PlatformBeans.class.getModule()));
    instrumentation.redefineModule(module, Set.of(), Map.of(), opens, Set.of(), Map.of());
  }

  public static List<GarbageCollectorMXBean> collectors() {
    Object beans = direct("getGarbageCollectorMXBeans");
    return beans != null
        ? (List<GarbageCollectorMXBean>) beans
        : ManagementFactory.getGarbageCollectorMXBeans();
  }

  public static List<MemoryPoolMXBean> pools() {
    Object beans = direct("getMemoryPoolMXBeans");
    return beans != null
        ? (List<MemoryPoolMXBean>) beans
        : ManagementFactory.getMemoryPoolMXBeans();
  }

  /** Returns the pool of direct buffers, and perhaps others. */
  public static List<BufferPoolMXBean> bufferPools() {
    try {
      Field pool = Class.forName("java.nio.Bits").getDeclaredField("BUFFER_POOL");
      Method toBean =
          Class.forName(SOURCE).getDeclaredMethod("createBufferPoolMXBean", pool.getType());
      if (pool.trySetAccessible() && toBean.trySetAccessible()) {
        return List.of((BufferPoolMXBean) toBean.invoke(null, pool.get(null)));
      }
    } catch (ReflectiveOperationException changed) {
      // A later JDK, on which the usual way will do.
    }
    return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class);
  }

  public static OperatingSystemMXBean operatingSystem() {
    Object bean = direct("getOperatingSystemMXBean");
    return bean != null
        ? (OperatingSystemMXBean) bean
        : ManagementFactory.getOperatingSystemMXBean();
  }

  private static @Nullable Object direct(String getter) {
    // Loads the native libraries that the beans call.
    ManagementFactory.getRuntimeMXBean();
    try {
      return Class.forName(SOURCE).getMethod(getter).invoke(null);
    } catch (ReflectiveOperationException locked) {
      return null;
    }
  }
}
