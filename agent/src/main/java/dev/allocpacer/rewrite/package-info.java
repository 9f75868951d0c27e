/**
 * Puts calls to the hook into class files, and the hook itself into {@code java.lang}. This package
 * may depend on {@code config}, {@code log}, {@code snapshot}, the hook and ASM.
 */
@NullMarked
package dev.allocpacer.rewrite;

import org.jspecify.annotations.NullMarked;
