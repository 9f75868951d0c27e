package dev.allocpacer.pacing.control;

import dev.allocpacer.budget.TaxedBudget;
import dev.allocpacer.config.Mode;
import dev.allocpacer.config.PolicyName;
import dev.allocpacer.config.Settings;
import dev.allocpacer.forecast.Forecasts;
import dev.allocpacer.gc.Collector;
import dev.allocpacer.gc.HeapReading;
import dev.allocpacer.rate.AdaptivePolicy;
import dev.allocpacer.rate.Allowance;
import dev.allocpacer.rate.Demand;
import dev.allocpacer.rate.OverheadLaw;
import dev.allocpacer.rate.PausingPolicy;
import dev.allocpacer.rate.Policy;
import dev.allocpacer.rate.Reason;
import dev.allocpacer.rate.ShenandoahPolicy;
import dev.allocpacer.rate.TaxSetup;
import dev.allocpacer.rate.WaitBudget;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The policy and the overhead law that one set of options asks for. */
record ActivePolicy(Settings settings, Policy policy, @Nullable OverheadLaw overhead) {
  /** What a policy is made from, which no option changes. */
  record Inputs(
      Collector collector,
      Forecasts forecasts,
      WaitBudget waits,
      TaxedBudget taxed,
      Consumer<TaxSetup> onTaxSetup) {}

  /** Keeps the adaptive policy and the overhead law of {@code before}, if they are still wanted. */
  static ActivePolicy of(Settings settings, Inputs inputs, @Nullable ActivePolicy before) {
    Forecasts forecasts = inputs.forecasts;
    Policy policy;
    if (settings.policy() == PolicyName.SHENANDOAH) {
      policy = new ShenandoahPolicy(forecasts, settings, inputs.taxed, inputs.onTaxSetup);
    } else if (before != null && before.settings.policy() == PolicyName.ADAPTIVE) {
      policy = before.policy;
    } else if (AdaptivePolicy.paces(inputs.collector)) {
      policy = new AdaptivePolicy(forecasts, inputs.collector, inputs.waits);
    } else {
      policy = new PausingPolicy(forecasts.flow(), inputs.waits);
    }
    if (policy instanceof AdaptivePolicy adaptive) {
      adaptive.setTolerance(settings.tolerance());
    }
    double target = settings.maxGcOverhead();
    if (before != null && before.settings.maxGcOverhead() == target) {
      return new ActivePolicy(settings, policy, before.overhead);
    }
    return new ActivePolicy(
        settings, policy, target > 0 ? new OverheadLaw(forecasts, target) : null);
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
    } else if (!settings.abort().isEmpty()) {
      // Only a site sees an array before it is allocated.
      allowance.arm(Reason.ABORTING);
    }
  }
}
