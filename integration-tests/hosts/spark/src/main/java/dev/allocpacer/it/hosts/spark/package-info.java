/**
 * Spark SQL as a workload: a batch job, with or without light queries. It knows nothing of the
 * agent.
 */
@NullMarked
package dev.allocpacer.it.hosts.spark;

import org.jspecify.annotations.NullMarked;
