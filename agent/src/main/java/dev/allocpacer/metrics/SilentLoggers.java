package dev.allocpacer.metrics;

import io.micrometer.common.util.internal.logging.InternalLogger;
import io.micrometer.common.util.internal.logging.InternalLoggerFactory;
import java.lang.reflect.Proxy;

/**
 * Keeps our copy of Micrometer away from {@code java.util.logging}, whose first use fixes the log
 * manager for the whole JVM.
 */
final class SilentLoggers extends InternalLoggerFactory {
  private SilentLoggers() {}

  static void install() {
    setDefaultFactory(new SilentLoggers());
  }

  @Override
  protected InternalLogger newInstance(String name) {
    return (InternalLogger)
        Proxy.newProxyInstance(
            InternalLogger.class.getClassLoader(),
            new Class<?>[] {InternalLogger.class},
            (proxy, method, arguments) -> method.getReturnType() == boolean.class ? false : name);
  }
}
