/** A server on Spring WebFlux. */
@NullMarked
package dev.allocpacer.it.frameworks.webflux;

import org.jspecify.annotations.NullMarked;
