/**
 * Hazelcast as a workload: partition threads that serve light and heavy work. It knows nothing of
 * the agent.
 */
@NullMarked
package dev.allocpacer.it.hosts.hazelcast;

import org.jspecify.annotations.NullMarked;
