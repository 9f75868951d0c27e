package dev.allocpacer.pacing;

import dev.allocpacer.config.Settings;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.sensor.HeapSensor;
import dev.allocpacer.gc.steering.GcSteering;
import dev.allocpacer.log.Log;
import dev.allocpacer.pacing.account.TaskMix;
import dev.allocpacer.pacing.control.Canary;
import dev.allocpacer.pacing.direct.CollectionRequests;
import dev.allocpacer.pacing.safety.StackCheck;
import dev.allocpacer.pacing.signal.PacerEvents;
import dev.allocpacer.pacing.waiting.Parking;
import dev.allocpacer.snapshot.LightDelay;
import dev.allocpacer.snapshot.Status;
import dev.allocpacer.snapshot.TaskMemory;
import dev.allocpacer.snapshot.Waits;
import dev.allocpacer.threads.Host;

/** The real parts of pacing, for the simulator to drive in place of their threads. */
public final class SimulatedPacer implements PacerEvents {
  private final Parts parts;
  private boolean woken;

  public SimulatedPacer(
      String options,
      Host host,
      Collector collector,
      HeapSensor sensor,
      GcSteering steering,
      StackCheck stack,
      Parking parking) {
    parts =
        new Parts(
            Settings.parse(options),
            new Parts.Environment(host, collector, sensor, steering, stack, parking, 0),
            new Parts.Wakers(() -> woken = true, () -> {}, () -> {}, () -> {}),
            new Log(Log.Level.OFF, line -> {}),
            this);
  }

  /** Passes on one of the hook's events, for the host's current thread. */
  public void on(int event, Object subject, long bytes) {
    parts.dispatch.on(event, subject, bytes);
  }

  public long tick() {
    woken = false;
    return parts.controller.tick();
  }

  public boolean isWoken() {
    return woken;
  }

  public void noteTrouble() {
    parts.controller.noteTrouble();
    woken = true;
  }

  public void set(String options) {
    parts.controller.reconfigure(Settings.parse(options));
    woken = true;
  }

  /** Does what the census would. */
  public void countThreads(String name, int threads) {
    TaskMix pool = parts.accounts.pool(name).tasks();
    for (int i = 0; i < threads; i++) {
      pool.countThread();
    }
    pool.endCount();
  }

  public Canary canary() {
    return parts.controller.canary();
  }

  public LightDelay lightDelay() {
    return parts.controller.lightDelay();
  }

  public CollectionRequests requests() {
    return parts.requests;
  }

  public Waits waits() {
    return parts.ledger.view();
  }

  public Status status() {
    return parts.history.gauges().view(null);
  }

  @Override
  public void ticked(long nanos) {}

  @Override
  public void waited(long nanos) {}

  public TaskMemory taskMemory() {
    return parts.controller.taskMemory();
  }
}
