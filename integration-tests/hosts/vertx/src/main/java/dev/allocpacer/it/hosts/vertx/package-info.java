/**
 * Vert.x as a workload: heavy work on workers and on event loops. It knows nothing of the agent.
 */
@NullMarked
package dev.allocpacer.it.hosts.vertx;

import org.jspecify.annotations.NullMarked;
