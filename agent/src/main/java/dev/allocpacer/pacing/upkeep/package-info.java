/**
 * Recurring work on threads of its own, which may allocate. It uses the parts up to {@code thread}.
 */
@NullMarked
package dev.allocpacer.pacing.upkeep;

import org.jspecify.annotations.NullMarked;
