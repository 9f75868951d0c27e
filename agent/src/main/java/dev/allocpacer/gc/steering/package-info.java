/**
 * Asks a collector for concurrent collections, and restores every flag that this changes. It
 * depends on {@code gc}.
 */
@NullMarked
package dev.allocpacer.gc.steering;

import org.jspecify.annotations.NullMarked;
