/**
 * Estimates what heavy tasks hold, and decides which of them go on. {@code Queue} explains the
 * rule. It knows threads only through {@code Claim.Runner}, and the heap only through what it is
 * told.
 */
@NullMarked
package dev.allocpacer.pacing.queue;

import org.jspecify.annotations.NullMarked;
