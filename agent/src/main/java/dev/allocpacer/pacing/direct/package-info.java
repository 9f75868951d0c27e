/**
 * The ceiling on direct memory, and the collections that the cleaner's thread waits for. It uses
 * {@code signal} and {@code account}.
 */
@NullMarked
package dev.allocpacer.pacing.direct;

import org.jspecify.annotations.NullMarked;
