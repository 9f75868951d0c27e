package dev.allocpacer.it.metrics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.tools.attach.VirtualMachine;
import dev.allocpacer.it.harness.Child;
import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;
import java.io.IOException;
import java.util.Arrays;
import javax.management.Attribute;
import javax.management.InstanceNotFoundException;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.junit.jupiter.api.Test;

class JmxIT {
  private MBeanServerConnection server;
  private ObjectName pacer;

  @Test
  void aRemoteClientWithoutOurClassesReadsAndSteersThePacerUntilItIsDetached() throws Exception {
    pacer = new ObjectName("dev.allocpacer:type=Pacer");
    try (Child jvm =
        Fork.on(Jdk.oldest())
            .property("java.rmi.server.hostname", "127.0.0.1")
            .agent("jmx=true", "mode=observe", Limited.OPTION)
            .main(Limited.class)
            .start()) {
      jvm.awaitLine(Limited.READY);
      try (JMXConnector connector = connect(jvm)) {
        server = connector.getMBeanServerConnection();
        jvm.awaitThat("an observed wait", () -> number("WouldWaitMillis") > 0);
        assertThat(number("Waits")).isZero();

        assertThatThrownBy(() -> set("mode=pace,max-delay=soon"))
            .hasRootCauseExactlyInstanceOf(IllegalArgumentException.class)
            .hasMessageContaining("soon");
        assertThat(server.getAttribute(pacer, "Mode")).isEqualTo("observe");

        set("mode=pace,max-delay=50ms");
        jvm.awaitThat("a wait", () -> number("Waits") > 0);
        for (MBeanAttributeInfo attribute : server.getMBeanInfo(pacer).getAttributes()) {
          assertThat(server.getAttribute(pacer, attribute.getName())).isNotNull();
        }
        assertThat(Arrays.stream((CompositeData[]) server.getAttribute(pacer, "Allocators")))
            .anyMatch(
                row ->
                    row.get("name").toString().startsWith("</script>")
                        && (long) row.get("waits") > 0);

        server.setAttribute(pacer, new Attribute("Mode", "off"));
        assertThat(server.getAttribute(pacer, "Mode")).isEqualTo("off");

        Fork.on(Jdk.oldest()).cli("detach", Long.toString(jvm.pid())).run().succeeded();
        assertThat(server.isRegistered(pacer)).isFalse();
      }
    }
  }

  private static JMXConnector connect(Child jvm) throws Exception {
    VirtualMachine machine = VirtualMachine.attach(Long.toString(jvm.pid()));
    try {
      return JMXConnectorFactory.connect(new JMXServiceURL(machine.startLocalManagementAgent()));
    } finally {
      machine.detach();
    }
  }

  private void set(String options) throws JMException, IOException {
    server.invoke(pacer, "set", new Object[] {options}, new String[] {String.class.getName()});
  }

  private double number(String attribute) {
    try {
      return ((Number) server.getAttribute(pacer, attribute)).doubleValue();
    } catch (InstanceNotFoundException notYet) {
      return Double.NaN;
    } catch (JMException | IOException e) {
      throw new IllegalStateException(e);
    }
  }
}
