/**
 * All that the agent knows of the JDK and of each framework, one file each: where its tasks begin
 * and end, how to name one, and which of its threads must not wait. It depends on no other package.
 */
@NullMarked
package dev.allocpacer.frameworks;

import org.jspecify.annotations.NullMarked;
