package dev.allocpacer.metrics;

import dev.allocpacer.snapshot.Snapshot;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javax.management.JMException;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import javax.management.StandardMBean;

/**
 * Registers the bean without being the one to create the platform's bean server, because that fixes
 * the log manager and the server's builder, which an application may still want to choose. Nobody
 * can ask for the bean before that server exists.
 */
final class JmxRegistration implements Exporter {
  /** By now an application has made its choices, so the polling can end. */
  private static final long START_UP_MILLIS = 60_000;

  /** Shorter than it takes to fill a new platform server, so its creator finds the bean there. */
  private static final long POLL_MILLIS = 10;

  private final Supplier<Snapshot> snapshots;
  private final Consumer<List<String>> set;

  JmxRegistration(Supplier<Snapshot> snapshots, Consumer<List<String>> set) {
    this.snapshots = snapshots;
    this.set = set;
  }

  @Override
  public void export() throws JMException, InterruptedException {
    ObjectName name = new ObjectName("dev.allocpacer:type=Pacer");
    StandardMBean bean = new StandardMBean(new PacerBean(snapshots, set), PacerMXBean.class, true);
    MBeanServer server = awaitFirstServer();
    server.registerMBean(bean, name);
    try {
      MBeanServer platform = ManagementFactory.getPlatformMBeanServer();
      if (!platform.equals(server)) {
        server.unregisterMBean(name);
        server = platform;
        server.registerMBean(bean, name);
      }
      Thread.sleep(Long.MAX_VALUE);
    } finally {
      if (server.isRegistered(name)) {
        server.unregisterMBean(name);
      }
    }
  }

  private static MBeanServer awaitFirstServer() throws InterruptedException {
    while (ManagementFactory.getRuntimeMXBean().getUptime() < START_UP_MILLIS) {
      List<MBeanServer> servers = MBeanServerFactory.findMBeanServer(null);
      if (!servers.isEmpty()) {
        return servers.get(0);
      }
      Thread.sleep(POLL_MILLIS);
    }
    return ManagementFactory.getPlatformMBeanServer();
  }
}
