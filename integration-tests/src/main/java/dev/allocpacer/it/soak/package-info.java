/**
 * The soak command: a long run of changing load that looks for growth and hangs in the agent. It
 * may depend on {@code harness}, {@code workload} and {@code bench}.
 */
@NullMarked
package dev.allocpacer.it.soak;

import org.jspecify.annotations.NullMarked;
