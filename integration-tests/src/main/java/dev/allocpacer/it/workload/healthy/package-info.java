/**
 * Ordinary programs that run well without an agent, although they use much of their heap. Each does
 * a fixed amount of work and prints its result and the time that it took. This package may depend
 * on {@code workload} only.
 */
@NullMarked
package dev.allocpacer.it.workload.healthy;

import org.jspecify.annotations.NullMarked;
