/**
 * The kinds of collector, the reading that is the same for all of them, and access to the JVM's
 * beans, counters and flags. The sub-packages build on it.
 */
@NullMarked
package dev.allocpacer.gc;

import org.jspecify.annotations.NullMarked;
