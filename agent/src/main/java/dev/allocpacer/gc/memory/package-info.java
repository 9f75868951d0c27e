/**
 * Keeps the agent's own work from taking the last of the heap or the metaspace. It depends on
 * {@code gc}.
 */
@NullMarked
package dev.allocpacer.gc.memory;

import org.jspecify.annotations.NullMarked;
