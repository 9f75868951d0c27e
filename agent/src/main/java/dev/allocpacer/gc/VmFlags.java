package dev.allocpacer.gc;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import org.jspecify.annotations.Nullable;

/** Reads HotSpot's flags. One that is absent, or experimental and locked, has the given default. */
public final class VmFlags {
  private VmFlags() {}

  public static long number(String name, long otherwise) {
    String value = value(name);
    return value == null ? otherwise : Long.parseUnsignedLong(value);
  }

  public static boolean isOn(String name, boolean otherwise) {
    String value = value(name);
    return value == null ? otherwise : Boolean.parseBoolean(value);
  }

  private static @Nullable String value(String name) {
    try {
      return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class)
          .getVMOption(name)
          .getValue();
    } catch (IllegalArgumentException absent) {
      return null;
    }
  }
}
