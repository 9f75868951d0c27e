/** A server on Quarkus REST. */
@NullMarked
package dev.allocpacer.it.frameworks.quarkus;

import org.jspecify.annotations.NullMarked;
