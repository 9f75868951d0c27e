/**
 * What all of the agent's threads have in common, and by which the pacer knows them. This package
 * depends on no other.
 */
@NullMarked
package dev.allocpacer.threads;

import org.jspecify.annotations.NullMarked;
