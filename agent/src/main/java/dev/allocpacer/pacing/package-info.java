/**
 * Credit, refills, fair shares and waiting on application threads, and the controller thread that
 * feeds them. It may depend on {@code policy} and everything before it.
 */
@NullMarked
package dev.allocpacer.pacing;

import org.jspecify.annotations.NullMarked;
