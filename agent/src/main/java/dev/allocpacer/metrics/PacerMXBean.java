package dev.allocpacer.metrics;

import dev.allocpacer.snapshot.Allocator;
import dev.allocpacer.snapshot.Diagnosis;
import dev.allocpacer.snapshot.DirectMemory;
import dev.allocpacer.snapshot.LightDelay;
import dev.allocpacer.snapshot.Phase;
import dev.allocpacer.snapshot.Rewriting;
import dev.allocpacer.snapshot.Route;
import dev.allocpacer.snapshot.Status;
import dev.allocpacer.snapshot.Trouble;
import dev.allocpacer.snapshot.Waits;
import java.util.List;

/**
 * {@code dev.allocpacer:type=Pacer}. Clients need none of these classes: a record arrives as
 * composite data with the field names of the JSON report.
 */
public interface PacerMXBean {
  String getMode();

  void setMode(String mode);

  String getPolicy();

  void setPolicy(String policy);

  String getCollector();

  String getState();

  double getPressure();

  long getWaits();

  double getWaitedMillis();

  double getWouldWaitMillis();

  Status getStatus();

  Waits getPacing();

  List<Allocator> getAllocators();

  List<Route> getRoutes();

  LightDelay getLightDelay();

  Diagnosis getDiagnosis();

  DirectMemory getDirectMemory();

  Trouble getTrouble();

  List<Phase> getPhases();

  Rewriting getRewriting();

  /** Takes what the {@code set} command takes, as {@code key=value,…}. */
  void set(String options);
}
