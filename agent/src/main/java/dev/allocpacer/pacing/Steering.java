package dev.allocpacer.pacing;

import dev.allocpacer.config.Mode;
import dev.allocpacer.config.PolicyName;
import dev.allocpacer.config.Settings;
import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.policy.AdaptivePolicy;
import dev.allocpacer.policy.Allowance;
import dev.allocpacer.policy.Demand;
import dev.allocpacer.policy.OverheadLaw;
import dev.allocpacer.policy.Policy;
import dev.allocpacer.policy.Reason;
import dev.allocpacer.policy.ShenandoahPolicy;
import org.jspecify.annotations.Nullable;

/** The policy and the overhead law that one set of options asks for. */
record Steering(Settings settings, Policy policy, @Nullable OverheadLaw overhead) {
  /** Keeps what {@code before} has learnt, where the options that shape it are unchanged. */
  static Steering of(
      Settings settings, Forecasts forecasts, Collector collector, @Nullable Steering before) {
    Policy policy;
    if (settings.policy() == PolicyName.SHENANDOAH) {
      policy = new ShenandoahPolicy(forecasts, settings);
    } else if (before != null && before.policy instanceof AdaptivePolicy) {
      policy = before.policy;
    } else {
      policy = new AdaptivePolicy(forecasts, collector);
    }
    double target = settings.maxGcOverhead();
    return new Steering(settings, policy, target > 0 ? new OverheadLaw(forecasts, target) : null);
  }

  void decide(HeapReading heap, Demand demand, Allowance allowance) {
    allowance.reset();
    if (settings.mode() == Mode.OFF) {
      return;
    }
    policy.decide(heap, demand, allowance);
    if (overhead != null) {
      overhead.decide(heap, allowance);
    }
    if (!settings.limits().isEmpty()) {
      allowance.arm(Reason.LIMITED);
    }
  }
}
