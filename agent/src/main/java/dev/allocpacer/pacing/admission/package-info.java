/**
 * Decides which heavy tasks may go on, from what they hold. It runs on the controller's thread, and
 * uses the parts up to {@code thread}.
 */
@NullMarked
package dev.allocpacer.pacing.admission;

import org.jspecify.annotations.NullMarked;
