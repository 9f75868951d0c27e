/**
 * What runs on an application thread: refills, the boundaries of tasks, and waits. It uses the
 * parts up to {@code thread}.
 */
@NullMarked
package dev.allocpacer.pacing.refill;

import org.jspecify.annotations.NullMarked;
