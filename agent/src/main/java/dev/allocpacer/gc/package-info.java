/**
 * Turns the management beans into one collector-neutral reading, with one adapter per collector. It
 * may depend on {@code timing} and the base packages.
 */
@NullMarked
package dev.allocpacer.gc;

import org.jspecify.annotations.NullMarked;
