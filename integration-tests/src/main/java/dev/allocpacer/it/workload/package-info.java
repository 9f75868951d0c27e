/**
 * Programs in which light requests share a heap with heavy work. They know nothing of the agent or
 * of the other packages, take settings as system properties, and print one JSON line.
 *
 * <p>Requests arrive on a fixed schedule and their latency counts from the scheduled start, so a
 * stall is charged to every request that it delays.
 */
@NullMarked
package dev.allocpacer.it.workload;

import org.jspecify.annotations.NullMarked;
