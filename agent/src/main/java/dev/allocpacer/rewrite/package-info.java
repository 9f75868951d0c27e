/**
 * Puts the hook into {@code java.lang}, and calls to it into the classes of a running JVM. {@code
 * Hooks} joins the three sub-packages.
 */
@NullMarked
package dev.allocpacer.rewrite;

import org.jspecify.annotations.NullMarked;
