/**
 * Templates of the classes that the agent defines in {@code java.lang}, where every class loader
 * sees them. They are no API, use only {@code java.base}, and have no nested classes or lambdas,
 * because each is injected on its own.
 */
@NullMarked
package dev.allocpacer.hook;

import org.jspecify.annotations.NullMarked;
