package dev.allocpacer.gc.events;

import com.sun.management.GarbageCollectionNotificationInfo;
import com.sun.management.GarbageCollectorMXBean;
import com.sun.management.GcInfo;
import dev.allocpacer.gc.PlatformBeans;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import javax.management.ListenerNotFoundException;
import javax.management.Notification;
import javax.management.NotificationEmitter;
import javax.management.NotificationListener;
import javax.management.openmbean.CompositeData;
import javax.management.openmbean.TabularData;
import org.jspecify.annotations.Nullable;

/** Subscribes to the collector's beans and hands what they say to a {@link BeanLedger}. */
final class BeanFeed implements NotificationListener {
  /** Notifications arrive up to 250 ms late under load. */
  private static final long DRAIN_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  private final Map<String, GarbageCollectorMXBean> beans = new LinkedHashMap<>();
  private final BeanLedger ledger;
  private final Consumer<Throwable> onFault;

  BeanFeed(BeanLedger ledger, Consumer<Throwable> onFault) {
    this.ledger = ledger;
    this.onFault = onFault;
    for (java.lang.management.GarbageCollectorMXBean bean : PlatformBeans.collectors()) {
      if (bean instanceof GarbageCollectorMXBean full && bean instanceof NotificationEmitter) {
        beans.put(bean.getName(), full);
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
      ledger.await(counts(), DRAIN_NANOS);
    } finally {
      unsubscribe();
      counts().forEach(ledger::followSpiral);
      catchUp();
      ledger.close();
    }
  }

  void unsubscribe() {
    for (GarbageCollectorMXBean bean : beans.values()) {
      try {
        ((NotificationEmitter) bean).removeNotificationListener(this);
      } catch (ListenerNotFoundException neverAdded) {
        // The start was cut short.
      }
    }
  }

  private void catchUp() {
    for (GarbageCollectorMXBean bean : beans.values()) {
      GcInfo last = bean.getCollectionCount() > 0 ? bean.getLastGcInfo() : null;
      if (last != null) {
        ledger.catchUp(
            noticeOf(bean.getName(), "", "", last),
            last.getId(),
            TimeUnit.MILLISECONDS.toNanos(bean.getCollectionTime()));
      }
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
        ledger.accept(notice, (Long) info.get("id"));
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
