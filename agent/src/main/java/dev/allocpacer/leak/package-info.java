/**
 * Finds out who allocates the data that keeps growing. {@link dev.allocpacer.leak.LeakSearch}
 * explains the method. It may use {@code rewrite} and the packages below that, and knows nothing of
 * pacing.
 */
@NullMarked
package dev.allocpacer.leak;

import org.jspecify.annotations.NullMarked;
