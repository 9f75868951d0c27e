/**
 * The phase tree: times per collection cycle and for the agent's own work, in memory that does not
 * grow with uptime. It may depend on {@code snapshot}.
 */
@NullMarked
package dev.allocpacer.timing;

import org.jspecify.annotations.NullMarked;
