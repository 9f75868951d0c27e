/** A server on Micronaut. */
@NullMarked
package dev.allocpacer.it.frameworks.micronaut;

import org.jspecify.annotations.NullMarked;
