/**
 * The one loop in which a thread waits, and the test of whether it must: for its turn, a limit,
 * direct memory or the rate. It uses the parts up to {@code thread}.
 */
@NullMarked
package dev.allocpacer.pacing.waiting;

import org.jspecify.annotations.NullMarked;
