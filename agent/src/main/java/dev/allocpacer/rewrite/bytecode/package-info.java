/**
 * Pure functions from one class file to another. They load no class, and depend on {@code
 * frameworks} and ASM.
 */
@NullMarked
package dev.allocpacer.rewrite.bytecode;

import org.jspecify.annotations.NullMarked;
