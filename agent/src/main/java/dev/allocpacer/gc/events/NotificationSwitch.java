package dev.allocpacer.gc.events;

import dev.allocpacer.gc.PlatformBeans;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns the collector's notifications off while the heap is full. The JVM allocates each one on the
 * heap. If that fails it has collected twice more, which makes two more notifications, so a
 * listener alone keeps a full JVM collecting for ever. Unsubscribing would need heap too, so this
 * calls the beans' own native switch.
 */
final class NotificationSwitch {
  private final List<Object[]> onArguments = new ArrayList<>();
  private final List<Object[]> offArguments = new ArrayList<>();
  private final BeanFeed feed;
  private @Nullable Method setEnabled;
  private @Nullable Field listeners;
  private @Nullable Field listenerOfEntry;
  private boolean off;

  NotificationSwitch(BeanFeed feed) {
    this.feed = feed;
    try {
      for (GarbageCollectorMXBean bean : PlatformBeans.collectors()) {
        onArguments.add(new Object[] {bean, true});
        offArguments.add(new Object[] {bean, false});
      }
      String emitter = "sun.management.NotificationEmitterSupport";
      Field list = Class.forName(emitter).getDeclaredField("listenerList");
      Field entry = Class.forName(emitter + "$ListenerInfo").getDeclaredField("listener");
      Method method =
          Class.forName("com.sun.management.internal.GarbageCollectorExtImpl")
              .getDeclaredMethod(
                  "setNotificationEnabled",
                  com.sun.management.GarbageCollectorMXBean.class,
                  boolean.class);
      if (list.trySetAccessible() && entry.trySetAccessible() && method.trySetAccessible()) {
        listeners = list;
        listenerOfEntry = entry;
        setEnabled = method;
        // Linking a call can need heap, so each is made once now.
        apply();
      }
    } catch (ReflectiveOperationException changed) {
      // On such a JDK the notifications stay on.
    }
  }

  /** Allocates nothing. A bean to which the application listens too is left on. */
  synchronized void turnOff(boolean wanted) {
    if (off != wanted) {
      off = wanted;
      apply();
    }
  }

  @SuppressWarnings("ReferenceEquality")
  private void apply() {
    if (setEnabled == null || listeners == null || listenerOfEntry == null) {
      return;
    }
    try {
      for (int i = 0; i < onArguments.size(); i++) {
        Object bean = onArguments.get(i)[0];
        // The bean holds this lock while it changes its listeners and the switch.
        synchronized (bean) {
          List<?> all = (List<?>) listeners.get(bean);
          if (!all.isEmpty()) {
            boolean onlyOurs = all.size() == 1 && listenerOfEntry.get(all.get(0)) == feed;
            setEnabled.invoke(bean, (onlyOurs && off ? offArguments : onArguments).get(i));
          }
        }
      }
    } catch (ReflectiveOperationException | IllegalArgumentException changed) {
      setEnabled = null;
    }
  }
}
