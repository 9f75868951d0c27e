/** The controller's tick, which allocates nothing. It uses the parts up to {@code admission}. */
@NullMarked
package dev.allocpacer.pacing.control;

import org.jspecify.annotations.NullMarked;
