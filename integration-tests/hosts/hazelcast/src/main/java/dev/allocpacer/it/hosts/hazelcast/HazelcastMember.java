package dev.allocpacer.it.hosts.hazelcast;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.NetworkConfig;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.map.IMap;
import dev.allocpacer.it.workload.Clients;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One embedded member on loopback, which answers 200 light gets a second. The argument names the
 * heavy work: {@code query} is a scan without an index, and {@code update} runs entry processors on
 * the partition threads. An operation is 1,000 entries. Properties: entries, threads, and those of
 * {@link Clients}.
 */
public final class HazelcastMember {
  private static final int ENTRIES = Integer.getInteger("entries", 100_000);
  private static final int SESSIONS = 1000;
  private static final int KEYS_PER_UPDATE = 500;
  private static final int ENTRIES_PER_PUT = 2000;

  private HazelcastMember() {}

  public static void main(String[] args) throws InterruptedException {
    HazelcastInstance member = Hazelcast.newHazelcastInstance(aloneOnLoopback());
    IMap<Integer, String> sessions = member.getMap("sessions");
    for (int i = 0; i < SESSIONS; i++) {
      sessions.set(i, "session-" + i);
    }
    IMap<Integer, Order> orders = member.getMap("orders");
    fill(orders);

    Clients clients = new Clients(10);
    for (int i = 0; i < Integer.getInteger("threads", 3); i++) {
      if (args[0].equals("query")) {
        clients.heavy("analytics-" + i, ENTRIES / 1000.0, () -> query(orders));
      } else {
        clients.heavy("analytics-" + i, KEYS_PER_UPDATE / 1000.0, () -> update(orders));
      }
    }
    AtomicInteger gets = new AtomicInteger();
    clients.lightAsync(
        "web", Duration.ofMillis(5), () -> sessions.getAsync(gets.getAndIncrement() % SESSIONS));
    clients.printResult();
    member.shutdown();
  }

  private static Config aloneOnLoopback() {
    Config config =
        new Config()
            .setClusterName("hosts")
            .setProperty("hazelcast.phone.home.enabled", "false")
            .setProperty("hazelcast.socket.bind.any", "false")
            .setProperty("hazelcast.local.localAddress", "127.0.0.1")
            .setProperty("hazelcast.discovery.enabled", "false");
    NetworkConfig network = config.getNetworkConfig().setPort(0).setPortAutoIncrement(false);
    network.getInterfaces().setEnabled(true).addInterface("127.0.0.1");
    JoinConfig join = network.getJoin();
    join.getAutoDetectionConfig().setEnabled(false);
    join.getMulticastConfig().setEnabled(false);
    join.getTcpIpConfig().setEnabled(false);
    config.getSerializationConfig().addDataSerializableFactory(Order.FACTORY_ID, id -> new Order());
    return config;
  }

  private static void fill(IMap<Integer, Order> orders) {
    Map<Integer, Order> chunk = new HashMap<>();
    for (int id = 0; id < ENTRIES; id++) {
      chunk.put(id, Order.withId(id));
      if (chunk.size() == ENTRIES_PER_PUT || id == ENTRIES - 1) {
        orders.putAll(chunk);
        chunk.clear();
      }
    }
  }

  /** The copy has every match deserialised. */
  private static List<Order> query(IMap<Integer, Order> orders) {
    return new ArrayList<>(orders.values(entry -> entry.getValue().id() % 8 == 0));
  }

  private static void update(IMap<Integer, Order> orders) {
    Set<Integer> keys = new HashSet<>();
    while (keys.size() < KEYS_PER_UPDATE) {
      keys.add(ThreadLocalRandom.current().nextInt(ENTRIES));
    }
    orders.executeOnKeys(
        keys,
        entry -> {
          Order order = entry.getValue();
          order.rotateLines();
          entry.setValue(order);
          return null;
        });
  }
}
