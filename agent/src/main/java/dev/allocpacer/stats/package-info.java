/** Averages and predictors. They allocate nothing once built, and depend on no other package. */
@NullMarked
package dev.allocpacer.stats;

import org.jspecify.annotations.NullMarked;
