/**
 * The benchmark command: runs workloads unpaced and paced, keeps the raw results and prints them as
 * a table. It may depend on {@code harness} and {@code workload}.
 */
@NullMarked
package dev.allocpacer.it.bench;

import org.jspecify.annotations.NullMarked;
