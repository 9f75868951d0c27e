/**
 * Puts calls to the hook into class files, and the hook itself into {@code java.lang}. This package
 * may depend on {@code config}, {@code frameworks}, {@code gc}, {@code log}, {@code snapshot},
 * {@code threads}, the hook and ASM.
 */
@NullMarked
package dev.allocpacer.rewrite;

import org.jspecify.annotations.NullMarked;
