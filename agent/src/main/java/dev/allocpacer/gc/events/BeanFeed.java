package dev.allocpacer.gc.events;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import dev.allocpacer.gc.PlatformBeans;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.management.ListenerNotFoundException;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.TabularData;
import org.jspecify.annotations.Nullable;

/**
 * Hands what the collector's beans say to a {@link BeanLedger}, or in a {@link Flood} their totals.
 */
final class BeanFeed implements NotificationListener {
  /** Notifications arrive up to 250 ms late under load. */
  private static final long DRAIN_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final Map<String, GarbageCollectorMXBean> beans = new LinkedHashMap<>();

  /** Of the beans that may go unheard. Its lock also guards their subscriptions. */
  private final Map<String, Flood> floods = new HashMap<>();

  private final BeanLedger ledger;
  private final Consumer<Throwable> onFault;

  BeanFeed(BeanLedger ledger, Predicate<String> mayGoUnheard, Consumer<Throwable> onFault) {
    this.ledger = ledger;
    this.onFault = onFault;
    for (java.lang.management.GarbageCollectorMXBean bean : PlatformBeans.collectors()) {
      if (bean instanceof GarbageCollectorMXBean full && bean instanceof NotificationEmitter) {
        beans.put(bean.getName(), full);
        if (mayGoUnheard.test(bean.getName())) {
          floods.put(bean.getName(), new Flood());
        }
      }
    }
  }

  void start() {
    // Under the ledger's lock, no notification can overtake the collections before it.
    synchronized (ledger) {
      for (GarbageCollectorMXBean bean : beans.values()) {
        ((NotificationEmitter) bean).addNotificationListener(this, null, null);
      }
      catchUp();
      counts().forEach(ledger::beginAfter);
    }
  }

  /** Returns how many pauses or cycles each bean has counted. */
  Map<String, Long> counts() {
    Map<String, Long> counts = new LinkedHashMap<>();
    beans.forEach((name, bean) -> counts.put(name, bean.getCollectionCount()));
    return counts;
  }

  /** Waits briefly for the notifications in flight, and takes the rest from the beans' totals. */
  void stop() throws InterruptedException {
    try {
      poll();
      ledger.await(heardCounts(), DRAIN_NANOS);
    } finally {
      unsubscribe();
      counts().forEach(ledger::followSpiral);
      catchUp();
      ledger.close();
    }
  }

  private Map<String, Long> heardCounts() {
    Map<String, Long> counts = counts();
    synchronized (floods) {
      for (Map.Entry<String, Flood> flood : floods.entrySet()) {
        if (flood.getValue().isOn()) {
          counts.remove(flood.getKey());
        }
      }
    }
    return counts;
  }

  /** Takes the totals of the beans that go unheard, and listens again to those that have calmed. */
  void poll() {
    for (GarbageCollectorMXBean bean : beans.values()) {
      synchronized (floods) {
        Flood flood = floods.get(bean.getName());
        if (flood != null && flood.isOn()) {
          followFlood(bean, bean.getCollectionCount());
          catchUp(bean);
        }
      }
    }
  }

  private void followFlood(GarbageCollectorMXBean bean, long count) {
    synchronized (floods) {
      Flood flood = floods.get(bean.getName());
      if (flood == null || !flood.update(count, System.nanoTime())) {
        return;
      }
      if (flood.isOn()) {
        unsubscribe(bean);
      } else {
        ((NotificationEmitter) bean).addNotificationListener(this, null, null);
      }
    }
  }

  void unsubscribe() {
    synchronized (floods) {
      floods.clear();
    }
    for (GarbageCollectorMXBean bean : beans.values()) {
      unsubscribe(bean);
    }
  }

  private void unsubscribe(GarbageCollectorMXBean bean) {
    try {
      ((NotificationEmitter) bean).removeNotificationListener(this);
    } catch (ListenerNotFoundException notListening) {
      // The start was cut short, or the bean goes unheard.
    }
  }

  private void catchUp() {
    for (GarbageCollectorMXBean bean : beans.values()) {
      catchUp(bean);
    }
  }

  private void catchUp(GarbageCollectorMXBean bean) {
    GcInfo last = bean.getCollectionCount() > 0 ? bean.getLastGcInfo() : null;
    if (last != null) {
      ledger.catchUp(
          noticeOf(bean.getName(), "", "", last),
          last.getId(),
          TimeUnit.MILLISECONDS.toNanos(bean.getCollectionTime()));
    }
  }

  @Override
  public void handleNotification(Notification notification, @Nullable Object handback) {
    // The JVM prints whatever a listener throws, and skips the listeners after it.
    try {
      if (GarbageCollectionNotificationInfo.GARBAGE_COLLECTION_NOTIFICATION.equals(
          notification.getType())) {
        // GarbageCollectionNotificationInfo.from would check the types with streams.
        CompositeData told = (CompositeData) notification.getUserData();
        CompositeData info = (CompositeData) told.get("gcInfo");
        Notice notice =
            noticeOf(
                (String) told.get("gcName"),
                (String) told.get("gcAction"),
                (String) told.get("gcCause"),
                info);
        long number = (Long) info.get("id");
        ledger.accept(notice, number);
        followFlood(Objects.requireNonNull(beans.get(notice.bean())), number);
      }
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
      onFault.accept(e);
    }
  }

  private static Notice noticeOf(String bean, String action, String cause, CompositeData info) {
    boolean unchanged = true;
    TabularData after = (TabularData) info.get("memoryUsageAfterGc");
    for (Object row : ((TabularData) info.get("memoryUsageBeforeGc")).values()) {
      CompositeData before = (CompositeData) row;
      CompositeData pool = after.get(new Object[] {before.get("key")});
      unchanged &= pool != null && usedBytes(pool) == usedBytes(before);
    }
    long nanos = TimeUnit.MILLISECONDS.toNanos((Long) info.get("duration"));
    return new Notice(bean, action, cause, nanos, unchanged);
  }

  private static long usedBytes(CompositeData pool) {
    return (Long) ((CompositeData) pool.get("value")).get("used");
  }
}
