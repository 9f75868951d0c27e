package dev.allocpacer.it.safety;

import dev.allocpacer.it.harness.Fork;
import dev.allocpacer.it.harness.Jdk;

/** Starts JVMs in which a count of calls decides what is compiled, however busy the machine is. */
final class Jit {
  private Jit() {}

  /** The callers of the methods that match a {@code CompileCommand} pattern wait for the JIT. */
  static Fork compilingInStep(Jdk jdk, String methods) {
    return Fork.on(jdk)
        .withC2()
        .flags(
            "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=BackgroundCompilation," + methods + ",false",
            // Without these, HotSpot raises its thresholds while the compilers' queues are long.
            "-XX:Tier3DelayOn=1000000",
            "-XX:Tier3LoadFeedback=1000000",
            "-XX:Tier4LoadFeedback=1000000");
  }
}
