/**
 * The benchmark command and its scorecard: runs workloads without and with the agent, keeps the raw
 * results, and judges them in three groups. It may depend on {@code harness} and {@code workload}.
 */
@NullMarked
package dev.allocpacer.it.bench;

import org.jspecify.annotations.NullMarked;
