/**
 * The budgets that application threads draw on, kept in direct memory so that they outlive any
 * trouble in the heap. Nothing here blocks or allocates once built. It depends on no other package.
 */
@NullMarked
package dev.allocpacer.budget;

import org.jspecify.annotations.NullMarked;
