package dev.allocpacer.agent;

import dev.allocpacer.state.Request;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.instrument.Instrumentation;
import java.util.Map;
import java.util.Properties;
import java.util.Set;

/**
 * The JVM's agent properties, which the attach API can read and the application cannot see. They
 * need no file, so they carry replies even from a JVM with a read-only root.
 */
final class AgentProperties {
  /** Several commands may load the jar before the first of them has read its reply. */
  private static final int EARLIER_REPLIES = 3;

  private final Instrumentation instrumentation;

  AgentProperties(Instrumentation instrumentation) {
    this.instrumentation = instrumentation;
  }

  void set(String key, String value) {
    open().setProperty(key, value);
  }

  void reply(String encoded) {
    Properties properties = open();
    Object earlier = properties.setProperty(Request.REPLY_PROPERTY, encoded);
    for (int age = 1; earlier != null && age <= EARLIER_REPLIES; age++) {
      earlier = properties.put(Request.REPLY_PROPERTY + "." + age, earlier);
    }
  }

  void remove(String key) {
    open().remove(key);
  }

  private Properties open() {
    instrumentation.redefineModule(
        Object.class.getModule(),
        Set.of(),
        Map.of("jdk.internal.vm", Set.of(AgentProperties.class.getModule())),
        Map.of(),
        Set.of(),
        Map.of());
    try {
      return (Properties)
          Class.forName("jdk.internal.vm.VMSupport").getMethod("getAgentProperties").invoke(null);
    } catch (ReflectiveOperationException absent) {
      // Pacing does not depend on them. The command line reports that it got no reply.
      return new Properties();
    }
  }

  /** The JVM sends them with the date, for which it first sets up its time zones and locales. */
  static void prepareReading() {
    try {
      new Properties().store(OutputStream.nullOutputStream(), null);
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
  }
}
