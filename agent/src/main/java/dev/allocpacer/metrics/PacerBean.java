package dev.allocpacer.metrics;

import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.DirectMemory;
import dev.allocpacer.snapshot.LightDelay;
import dev.allocpacer.snapshot.Phase;
import dev.allocpacer.snapshot.Rewriting;
import dev.allocpacer.snapshot.Route;
import dev.allocpacer.snapshot.Snapshot;
import dev.allocpacer.snapshot.Status;
import dev.allocpacer.snapshot.Trouble;
import dev.allocpacer.snapshot.Waits;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Answers each question from a recent snapshot. */
final class PacerBean implements PacerMXBean {
  private final RecentSnapshot snapshots;
  private final Consumer<List<String>> set;

  PacerBean(Supplier<Snapshot> snapshots, Consumer<List<String>> set) {
    this.snapshots = new RecentSnapshot(snapshots, System::nanoTime);
    this.set = set;
  }

  @Override
  @SuppressWarnings("UnusedException") // A remote client could not load the cause's class.
  public void set(String options) {
    try {
      set.accept(List.of(options));
      snapshots.forget();
    } catch (IllegalArgumentException bad) {
      throw new IllegalArgumentException(bad.getMessage());
    }
  }

  @Override
  public void setMode(String mode) {
    set("mode=" + mode);
  }

  @Override
  public void setPolicy(String policy) {
    set("policy=" + policy);
  }

  @Override
  public String getMode() {
    return snapshots.get().mode();
  }

  @Override
  public String getPolicy() {
    return snapshots.get().policy();
  }

  @Override
  public String getCollector() {
    return snapshots.get().collector();
  }

  @Override
  public String getState() {
    return snapshots.get().status().state();
  }

  @Override
  public double getPressure() {
    return snapshots.get().status().pressure();
  }

  @Override
  public long getWaits() {
    return snapshots.get().pacing().waits();
  }

  @Override
  public double getWaitedMillis() {
    return snapshots.get().pacing().waitedMillis();
  }

  @Override
  public double getWouldWaitMillis() {
    return snapshots.get().pacing().wouldWaitMillis();
  }

  @Override
  public Status getStatus() {
    return snapshots.get().status();
  }

  @Override
  public Waits getPacing() {
    return snapshots.get().pacing();
  }

  @Override
  public List<Allocator> getAllocators() {
    return snapshots.get().allocators();
  }

  @Override
  public DirectMemory getDirectMemory() {
    return snapshots.get().directMemory();
  }

  @Override
  public Trouble getTrouble() {
    return snapshots.get().trouble();
  }

  @Override
  public List<Route> getRoutes() {
    return snapshots.get().routes();
  }

  @Override
  public LightDelay getLightDelay() {
    return snapshots.get().lightDelay();
  }

  @Override
  public Diagnosis getDiagnosis() {
    return snapshots.get().diagnosis();
  }

  @Override
  public List<Phase> getPhases() {
    return snapshots.get().phases();
  }

  @Override
  public Rewriting getRewriting() {
    return snapshots.get().rewriting();
  }
}
