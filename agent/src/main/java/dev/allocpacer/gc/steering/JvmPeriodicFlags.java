package dev.allocpacer.gc.steering;

import com.sun.management.HotSpotDiagnosticMXBean;
import com.sun.management.VMOption;
import dev.allocpacer.gc.PlatformBeans;
import dev.allocpacer.gc.VmFlags;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.ManagementFactory;
import java.lang.management.OperatingSystemMXBean;
import org.jspecify.annotations.Nullable;

/**
 * This JVM's flags. The diagnostic bean allocates to set one, which in a full heap could leave it
 * set. So they are set by the native methods behind that bean, where those were opened to us.
 */
final class JvmPeriodicFlags implements PeriodicFlags {
  private static final String INTERVAL = "G1PeriodicGCInterval";
  private static final String THRESHOLD = "G1PeriodicGCSystemLoadThreshold";

  /** The JDK generates a class at a method handle's first call, and another after its 127th. */
  private static final int LINKING_CALLS = 2 * 130;

  private final HotSpotDiagnosticMXBean diagnostics =
      ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
  private volatile @Nullable Access access;

  /** Finding these takes tens of milliseconds, which a JVM with room to spare need not pay. */
  private record Access(
      OperatingSystemMXBean system,
      @Nullable MethodHandle setLong,
      @Nullable MethodHandle setDouble) {}

  @Override
  public void prepare() {
    access();
  }

  private Access access() {
    Access found = access;
    if (found == null) {
      found =
          new Access(
              PlatformBeans.operatingSystem(),
              setter("setLongValue", long.class),
              setter("setDoubleValue", double.class));
      link(found);
      access = found;
    }
    return found;
  }

  /** Makes the calls that take heap now, for a flag that does not exist. */
  private static void link(Access found) {
    found.system.getSystemLoadAverage();
    for (int call = 0;
        call < LINKING_CALLS && found.setLong != null && found.setDouble != null;
        call++) {
      try {
        if (call % 2 == 0) {
          setNatively(found.setLong, "", 0L);
        } else {
          setNatively(found.setDouble, "", 0.0);
        }
      } catch (IllegalArgumentException expected) {
        // Only the call matters.
      }
    }
  }

  private static @Nullable MethodHandle setter(String name, Class<?> valueType) {
    try {
      Class<?> flag = Class.forName("com.sun.management.internal.Flag");
      return MethodHandles.privateLookupIn(flag, MethodHandles.lookup())
          .findStatic(flag, name, MethodType.methodType(void.class, String.class, valueType));
    } catch (ReflectiveOperationException closed) {
      return null;
    }
  }

  @Override
  public boolean areUnused() {
    // With this flag off, every periodic collection would be a full one.
    return VmFlags.isOn("G1PeriodicGCInvokesConcurrent", false)
        && isUnused(diagnostics.getVMOption(INTERVAL))
        && isUnused(diagnostics.getVMOption(THRESHOLD));
  }

  /** A flag that we have restored is 0 too, but has management for its origin. */
  private static boolean isUnused(VMOption flag) {
    return Double.parseDouble(flag.getValue()) == 0
        && (flag.getOrigin() == VMOption.Origin.DEFAULT
            || flag.getOrigin() == VMOption.Origin.MANAGEMENT);
  }

  @Override
  public long intervalMillis() {
    return VmFlags.number(INTERVAL, 0);
  }

  @Override
  public void setIntervalMillis(long millis) {
    MethodHandle setter = access().setLong;
    if (setter == null) {
      diagnostics.setVMOption(INTERVAL, Long.toString(millis));
    } else {
      setNatively(setter, INTERVAL, millis);
    }
  }

  @Override
  public void setLoadThreshold(double load) {
    MethodHandle setter = access().setDouble;
    if (setter == null) {
      diagnostics.setVMOption(THRESHOLD, Double.toString(load));
    } else {
      setNatively(setter, THRESHOLD, load);
    }
  }

  private static void setNatively(MethodHandle setter, String flag, long value) {
    try {
      setter.invokeExact(flag, value);
    } catch (Throwable fault) {
      throw unchecked(fault);
    }
  }

  private static void setNatively(MethodHandle setter, String flag, double value) {
    try {
      setter.invokeExact(flag, value);
    } catch (Throwable fault) {
      throw unchecked(fault);
    }
  }

  private static RuntimeException unchecked(Throwable fault) {
    if (fault instanceof Error error) {
      throw error;
    }
    return fault instanceof RuntimeException runtime ? runtime : new IllegalStateException(fault);
  }

  @Override
  public double loadAverage() {
    return access().system.getSystemLoadAverage();
  }
}
