package dev.allocpacer.agent;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.File;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** A heap dump that is prepared so far that writing it needs no heap. */
final class HeapDump {
  private final HotSpotDiagnosticMXBean bean;
  private final String path;

  /** The bean's public method allocates, and refuses a name that does not end in ".hprof". */
  private final @Nullable Method direct;

  private final Object[] arguments;

  private HeapDump(HotSpotDiagnosticMXBean bean, String path) {
    this.bean = bean;
    this.path = path;
    direct = nativeMethodOf(bean);
    // A dump to a path that cannot exist fails at once, and links every call on the way.
    arguments = new Object[] {new File(path, "none.hprof").getPath(), true};
    write();
    arguments[0] = path;
  }

  static HeapDump prepare() {
    HotSpotDiagnosticMXBean bean =
        ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    String flag = bean.getVMOption("HeapDumpPath").getValue();
    return new HeapDump(bean, pathFor(flag, ProcessHandle.current().pid()));
  }

  /** Reads {@code -XX:HeapDumpPath}, which names a file, a folder or nothing. */
  static String pathFor(String flag, long pid) {
    File named = new File(flag.replace("%p", Long.toString(pid))).getAbsoluteFile();
    return (named.isDirectory() ? new File(named, "java_pid" + pid + ".hprof") : named).getPath();
  }

  private static @Nullable Method nativeMethodOf(HotSpotDiagnosticMXBean bean) {
    try {
      Method method = bean.getClass().getDeclaredMethod("dumpHeap0", String.class, boolean.class);
      return method.trySetAccessible() ? method : null;
    } catch (NoSuchMethodException changed) {
      return null;
    }
  }

  String path() {
    return path;
  }

  /** Returns whether it was written. A file that exists is left as it is. */
  boolean write() {
    try {
      if (direct != null) {
        direct.invoke(bean, arguments);
      } else {
        bean.dumpHeap((String) arguments[0], true);
      }
      return true;
    } catch (Throwable failed) {
      return false;
    }
  }
}
