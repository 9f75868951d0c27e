/**
 * Wires the parts of pacing together and runs their threads. Each part is a sub-package, and none
 * depends on this one.
 */
@NullMarked
package dev.allocpacer.pacing;

import org.jspecify.annotations.NullMarked;
