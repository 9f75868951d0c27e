/**
 * Fills in a reading from each collector's beans and counters, without allocating. It depends on
 * {@code gc}.
 */
@NullMarked
package dev.allocpacer.gc.sensor;

import org.jspecify.annotations.NullMarked;
