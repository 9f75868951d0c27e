/**
 * Turns what the JVM tells about finished collections, through its beans and Flight Recorder, into
 * phase timings and counts of trouble. It may depend on {@code gc}, {@code timing} and the base
 * packages.
 */
@NullMarked
package dev.allocpacer.gc.events;

import org.jspecify.annotations.NullMarked;
