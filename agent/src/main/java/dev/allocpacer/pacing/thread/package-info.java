/** All that is kept for one application thread. It uses the parts up to {@code task}. */
@NullMarked
package dev.allocpacer.pacing.thread;

import org.jspecify.annotations.NullMarked;
