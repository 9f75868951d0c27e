/**
 * One thread that looks for leaks on and off the heap, and writes the lines that an operator sees
 * at the default level of logging. It reads from pacing, and changes nothing there.
 */
@NullMarked
package dev.allocpacer.watch;

import org.jspecify.annotations.NullMarked;
