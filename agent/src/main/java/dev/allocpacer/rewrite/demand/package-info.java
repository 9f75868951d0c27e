/**
 * Finds the threads that allocate much and seldom reach a hook, and the classes that they run. It
 * uses {@code loading}.
 */
@NullMarked
package dev.allocpacer.rewrite.demand;

import org.jspecify.annotations.NullMarked;
